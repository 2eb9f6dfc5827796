# McDonald, Hall and Mann 2010: serial training against one shard, and against mixing.
title: McDonald, Hall and Mann 2010
paper: true
usual_corpora: [conll2002-es, wsj-parse]
options:
  protocol: {default: published, choices: [published, ours], description: "`published` follows the paper wherever it is known; `ours` shuffles, and lets dev choose."}
  folds: {type: folds, description: Cross-validate on the whole corpus. The folds are then the replicates.}
  fraction: {default: 1.0, maximum: 1, description: "Train on this share of the training sentences, drawn anew for each seed."}
  systems: {type: settings by name, default: {}, description: "These further systems, each a name with its settings, are trained under the same protocol, and are rows of the table."}
  by_corpus: {type: keys by corpus, default: {}, description: These are other values of this study's keys for single corpora.}
  epochs: {type: integer, description: This caps the taggers' epochs; by default the recipe does.}
  threshold: {type: number, description: This is the `tolerance` of the paper's stopping rule; by default the recipe's.}
  tolerance: {type: number, minimum: 0, description: This is the `tolerance` of our stopping rule; by default the recipe's.}
  shards: {default: 10, minimum: 2, description: The main table has so many shards.}
  shard_counts: {default: [2, 5, 25, 50, 100], minimum: 2, fewest: 0, description: Taggers are mixed iteratively at these other counts.}
  sweep_replicates: {default: 1, description: So many of the replicates are run at those counts.}
  parsing_shard_counts: {default: [], minimum: 2, fewest: 0, description: Parsers are mixed iteratively at these other counts.}
  parsing_orders: {default: [1], maximum: 2, ascending: true, description: "Order 1 is arcs with Eisner's decoder; 2 is the paper's model, with siblings and hill-climbing."}
  parsing_epochs: {default: 30, description: This caps the parsers' epochs.}
  parsing_seeds: {type: seeds, description: By default parsers have the taggers' seeds.}
  parsing_tags: {default: gold, choices: [gold, predicted], description: Parsers see these POS tags.}

folds: $folds
arms: {any: mixtron.studies.mcdonald2010:arms}
tidy: mixtron.studies.mcdonald2010:tidy

claims:
  one-shard-is-not-enough:
    text: One shard is not enough
    called: [serial training, one shard]
    a: &serial {system: serial, weights: averaged}
    b: {system: subsample, weights: averaged}
    published: {mcdonald2010-ner: 11.6, mcdonald2010-parse: 4.6}
  one-shot-falls-short:
    text: One-shot mixing falls short of serial training
    called: [serial training, one-shot mixing]
    a: *serial
    b: {system: mix, mixing: uniform, weights: averaged}
    published: {mcdonald2010-ner: 6.6}
  iterative-matches-serial:
    text: Averaged, iterative mixing matches serial training
    called: [iterative mixing, serial training]
    a: &uniform {system: iterative, is_main: true, mixing: uniform, weights: averaged}
    b: *serial
    expect: same
    published: {mcdonald2010-ner: -0.1, mcdonald2010-parse: -0.2}
  iterative-beats-serial-last:
    text: Unaveraged, iterative mixing beats serial training
    called: [iterative mixing, serial training]
    a: {<<: *uniform, weights: last}
    b: {system: serial, weights: last}
    published: {mcdonald2010-ner: 2.1, mcdonald2010-parse: 2.2}
  iterative-faster-than-serial:
    text: Iterative mixing is faster than serial training
    called: [iterative mixing, serial training]
    a: *uniform
    b: *serial
    measure: time
    target: *serial
  mixings-barely-differ:
    text: Error and uniform mixing score alike
    called: [error mixing, uniform mixing]
    a: &error {<<: *uniform, mixing: error}
    b: *uniform
    expect: same
  mixings-make-the-same-mistakes:
    text: Error and uniform mixing make as many mistakes
    called: [uniform mixing, error mixing]
    a: *uniform
    b: *error
    expect: same
    measure: mistakes
    figure: mcdonald2010-mistakes
  more-shards-more-epochs:
    text: More shards need more epochs
    called: [mixing with fewer shards, mixing with the most]
    a: {<<: &swept {system: iterative, mixing: uniform, weights: averaged}, is_fewer: true}
    b: {<<: *swept, is_most: true}
    measure: epochs
    target: *serial
    figure: mcdonald2010-shards
  # "Time stops improving at about 25-50 shards" says two things.
  time-improves-to-25-50:
    text: Time still improves up to 25-50 shards
    called: [mixing with 25-50 shards, mixing with fewer]
    a: &knee {<<: *swept, knee: within}
    b: {<<: *swept, knee: below, is_main: true}
    measure: time
    target: *serial
    figure: mcdonald2010-shards
  time-stops-improving:
    text: Time stops improving beyond 25-50 shards
    called: [mixing with the most shards, mixing with 25-50]
    a: {<<: *swept, knee: beyond, is_most: true}
    b: *knee
    expect: no better
    measure: time
    target: *serial
    figure: mcdonald2010-shards

views:
  - view: table
    name: mcdonald2010
    caption:
      $protocol:
        published: "McDonald et al. 2010: the four systems, ours with final weights, and as published."
        ours: "McDonald et al. 2010: the four systems, ours with the epoch that dev chose, and as published."
    by: [corpus, task, order, system, shards, mixing, weights]
    aliases: {epochs: epochs_run}
    columns: [metric, dev, test, dev_sd, test_sd, seed_count, epochs, converged, paper_dev, paper_test, test_las, tags,
      chosen_epoch, corpus_status, dev_precision, dev_recall, test_precision, test_recall]
    show_where: {is_listed: true}
    across: weights
    show:
      - {corpus: "{corpus}{family}", system: "{system}{by_error:, by error}", metric: "{split} {metric_title}"}
      - {"{weights}": "{score:±}", averaged P: "{precision:.1f}", averaged R: "{recall:.1f}"}
      - {epochs: "{epochs:.0f}{capped:*}", "paper {weights}": "{paper_score:.1f}"}
    names: &names
      system: {serial: "serial, all data", subsample: "serial, one shard", mix: parameter mix, iterative: iterative parameter mix}
    scores: [score]
    detail: [averaged P, averaged R]
    notes: ["{is_listed:-}{capped:*} Not converged: stopped by the epoch cap."]
  - view: table
    name: mcdonald2010-times
    caption: Epochs and seconds to come near the serial learner's dev score.
    where: {system: [serial, iterative]}
    by: [corpus, order, system, shards, mixing, weights]
    columns: [target, epochs_to_target, measured_seconds, measured_speedup, modelled_seconds, modelled_speedup, workers_measured]
    detail: [workers measured, measured seconds, target]
    notes:
      - Modelled time is counted work, with a core for each shard and no network.
      - "{uncounted:-}It is blank for runs that were stored without counts of their work. Delete their folders to have them counted."
    compared: []
    in_report: false
  - view: curves
    name: mcdonald2010-time-{group}
    heading: "{corpus_title}, {main_shards} shards"
    caption: "{corpus_title}: dev score by time, for the four systems. Modelled time gives each shard a core of its own; measured time is on the cores at hand."
    where: {is_drawn: true}
    per_epoch: true
    y: dev
    y_label: dev {metric_title}
    log: x
    line: "{system}"
    names: *names
    shared: xy
    panel_rows: 2
    height: 5.4
    panels:
      - {<<: &last {title: last weights, only: {weights: last}}, x: modelled_seconds}
      - {<<: &averaged {title: averaged weights, only: {weights: averaged}}, x: modelled_seconds}
      - {<<: *last, x: measured_seconds}
      - {<<: *averaged, x: measured_seconds}
  - view: curves
    name: mcdonald2010-mistakes-{group}
    caption: "{corpus_title}: training sentences decoded wrongly in each epoch."
    where: {system: iterative, weights: last, is_main_or_most: true}
    per_epoch: true
    x: epoch
    y: mistakes
    y_label: training mistakes
    from_zero: true
    line: "{shards} shards, {mixing} mixing"
    colour: "{shards}"
    dash: "{mixing}"
  - view: curves
    name: mcdonald2010-shards-{group}
    caption: >-
      {corpus_title}: iterative mixing by shard count. Speed-up is over serial training, in time to
      come within 1 point of its best dev score with the same kind of weights. A run that never did
      has no point. Bars are standard deviations over replicates.
    where: {system: [serial, iterative]}
    x: shards
    log: x
    line: "{weights}, {mixing} mixing"
    colour: "{weights}"
    dash: "{mixing}"
    shared: x
    panels:
      - {y: score, y_label: "{split} {metric_title}"}
      - y: epochs_run
        y_label: epochs to converge
        only: {weights: last}
        from_zero: true
        layers: [{only: {weights: last, capped: true}, style: points, legend: stopped by the cap}]
      - {y: modelled_speedup, y_label: modelled speed-up over serial, only: {mixing: uniform}, from_zero: true}

deviations:
  - $protocol:
      published: []
      ours:
        - Sentences are dealt to shards at random, and shuffled every epoch.
        - Dev chooses each run's epoch, and NER is compared on test, where the paper uses dev.
        - A run has converged when its training mistakes barely fall over the last quarter of its epochs, where the paper looks at three.
  - The paper names kinds of NER feature but no templates; ours are the preset ner.
  - The paper does not define averaging under mixing. Ours is the mean of the local weights after every example, over all shards and epochs.
  - Parsers hash their features, and are scored on all words, punctuation included. At first order they decode with Eisner's algorithm; the paper has only the second-order model.
  - Shards share a few cores, so their wall-clock time is modelled from counted work, with a core for each shard and no network. Measured times stand beside it.

# With 10 shards and uniform mixing: F on dev for NER, and UAS on test with the second-order parser.
published:
  - {experiment: mcdonald2010-ner, paper_corpus: CoNLL-2003 English}
  - {<<: &ner {experiment: mcdonald2010-ner, shards: [1, 10], mixing: uniform}, system: serial, weights: last, paper_dev: 85.8}
  - {<<: *ner, system: serial, weights: averaged, paper_dev: 88.2}
  - {<<: *ner, system: subsample, weights: last, paper_dev: 75.3}
  - {<<: *ner, system: subsample, weights: averaged, paper_dev: 76.6}
  - {<<: *ner, system: mix, weights: last, paper_dev: 81.5}
  - {<<: *ner, system: mix, weights: averaged, paper_dev: 81.6}
  - {<<: *ner, system: iterative, weights: last, paper_dev: 87.9}
  - {<<: *ner, system: iterative, weights: averaged, paper_dev: 88.1}
  - {experiment: mcdonald2010-parse, paper_corpus: "the Czech Prague Dependency Treebank, parsed at second order"}
  - {<<: &parse {experiment: mcdonald2010-parse, shards: [1, 10], mixing: uniform}, system: serial, weights: last, paper_test: 81.3}
  - {<<: *parse, system: serial, weights: averaged, paper_test: 84.7}
  - {<<: *parse, system: subsample, weights: last, paper_test: 77.2}
  - {<<: *parse, system: subsample, weights: averaged, paper_test: 80.1}
  - {<<: *parse, system: iterative, weights: last, paper_test: 83.5}
  - {<<: *parse, system: iterative, weights: averaged, paper_test: 84.5}
