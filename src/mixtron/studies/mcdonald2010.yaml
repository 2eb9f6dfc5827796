# McDonald, Hall and Mann 2010: serial training against one shard, and against mixing.
title: McDonald, Hall and Mann 2010
paper: true
usual_corpora: [conll2002-es, wsj-parse]
options:
  protocol: {default: published, choices: [published, fixed, ours], description: "`published` follows the paper wherever it is known; `fixed` trains for the `budgets`, and lets dev choose the epoch; `ours` shuffles too, and stops by our rule."}
  assignment: {default: random, choices: [random, contiguous], description: Sentences are dealt to shards so. The paper does not say how.}
  folds: {type: folds, description: Cross-validate on the whole corpus. The folds are then the replicates.}
  fraction: {default: 1.0, maximum: 1, description: "Train on this share of the training sentences, drawn anew for each seed."}
  systems: {type: settings by name, default: {}, description: "These further systems, each a name with its settings, are trained under the same protocol, and are rows of the table."}
  shown: {type: corpora, default: ["*"], description: Only these corpora have curves and rows in the table for people. The TSV has all.}
  unpooled: {type: corpora, default: [], description: No verdict rests on these corpora.}
  subsets: {type: corpora by name, default: {}, description: "Each of these is pooled by itself too, as a test of sensitivity."}
  by_corpus: {type: keys by corpus, default: {}, description: These are other values of this study's keys for single corpora.}
  epochs: {type: integer, description: "Except under `fixed`, this caps the taggers' epochs; by default the recipe does."}
  threshold: {type: number, description: This is the `tolerance` of the paper's stopping rule; by default the recipe's.}
  tolerance: {type: number, minimum: 0, description: This is the `tolerance` of our stopping rule; by default the recipe's.}
  shards: {default: 10, minimum: 2, description: The main table has so many shards.}
  shard_counts: {default: [2, 5, 25, 50, 100], minimum: 2, fewest: 0, description: Taggers are mixed iteratively at these other counts.}
  budgets: {type: budgets, default: [40, 150, 400], description: "Under `fixed`, taggers have these epochs: serially, mixed with up to `shards` shards, and with more."}
  variations: {type: settings by name, default: {}, description: "The four systems are trained again with each of these settings, as a test of sensitivity."}
  samples: {default: [], type: integer, fewest: 0, description: "They are also trained on about so many of a tagger's tokens, for the regression on size."}
  sweep_replicates: {default: 1, description: "So many of the replicates are run at the other counts of shards, in variations and on samples."}
  parsing_shard_counts: {default: [], minimum: 2, fewest: 0, description: Parsers are mixed iteratively at these other counts.}
  parsing_orders: {default: [1], maximum: 2, ascending: true, description: "Order 1 is arcs with Eisner's decoder; 2 is the paper's model, with siblings and hill-climbing."}
  parsing_epochs: {default: 30, description: This caps the parsers' epochs likewise.}
  parsing_budgets: {type: budgets, default: [12, 40, 100], description: These are the parsers' `budgets`.}
  parsing_seeds: {type: seeds, description: By default parsers have the taggers' seeds.}
  parsing_tags: {default: gold, choices: [gold, predicted], description: Parsers see these POS tags.}

folds: $folds
shown: $shown
unpooled: $unpooled
subsets: $subsets
arms: {any: mixtron.studies.mcdonald2010:arms}
tidy: mixtron.studies.mcdonald2010:tidy

readings:
  $protocol:
    published: {}
    ours: {}
    fixed:
      "the paper's stopping rule at 0.1%, on dev": {measures: score, threshold: 0.1}
      "the paper's stopping rule at 0.25%, on dev": {measures: score, threshold: 0.25}
      "the paper's stopping rule at 1%, on dev": {measures: score, threshold: 1.0}
      "a target within 5%": {measures: [epochs, time], slack: 0.05}
      last weights: {measures: [epochs, time], where: {weights: last}}

claims:
  one-shard-is-not-enough:
    text: One shard is not enough
    called: [serial training, one shard]
    a: &serial {system: serial, weights: averaged}
    b: {system: subsample, weights: averaged}
  one-shot-falls-short:
    text: One-shot mixing falls short of serial training
    called: [serial training, one-shot mixing]
    a: *serial
    b: {system: mix, mixing: uniform, weights: averaged}
  iterative-matches-serial:
    text: Averaged, iterative mixing matches serial training
    called: [iterative mixing, serial training]
    a: &uniform {system: iterative, is_main: true, mixing: uniform, weights: averaged}
    b: *serial
    expect: same
  iterative-beats-serial-last:
    text: Unaveraged, iterative mixing beats serial training
    called: [iterative mixing, serial training]
    a: {<<: *uniform, weights: last}
    b: {system: serial, weights: last}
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
  more-shards-more-epochs:
    text: More shards need more epochs
    called: [mixing with fewer shards, mixing with the most]
    a: {<<: &swept {system: iterative, mixing: uniform, weights: averaged}, is_fewer: true}
    b: {<<: *swept, is_most: true}
    measure: epochs
    target: *serial
  # "Time stops improving at about 25-50 shards" says two things.
  time-improves-to-25-50:
    text: Time still improves up to 25-50 shards
    called: [mixing with 25-50 shards, mixing with fewer]
    a: {<<: *swept, knee: within}
    b: {<<: *swept, knee: below, is_main: true}
    measure: time
    target: *serial
  time-stops-improving:
    text: Time stops improving beyond 25-50 shards
    called: [mixing with the most shards, mixing with 50 or just under]
    a: {<<: *swept, knee: beyond, is_most: true}
    b: {<<: *swept, ends_the_knee: true}  # so that no gain from 25 to 50 counts as beyond them
    expect: no better
    measure: time
    target: *serial
  per-weight-matches-serial:
    text: Per-weight mixing matches serial training at 100 shards
    called: [per-weight mixing at 100 shards, serial training]
    a: {<<: *swept, shards: 100, mixing: per-weight}
    b: *serial
    expect: same
    ours: true
  per-weight-beats-uniform:
    text: Per-weight mixing beats uniform mixing at 100 shards
    called: [per-weight mixing at 100 shards, uniform mixing]
    a: {<<: *swept, shards: 100, mixing: per-weight}
    b: {<<: *swept, shards: 100}
    ours: true

views:
  - view: table
    name: mcdonald2010
    caption: "McDonald et al. 2010: the four systems, ours and as published."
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
    printed:
      show_where: {is_drawn: true}
      show:
        - {corpus: "{corpus}{family}", System: "{system}", metric: "{split} {metric_title}"}
        - {"{weights}": "{score:.1f}{capped:*}", "Paper {weights}": "{paper_score:.1f}"}
      notes: ["Ours are means over replicates, with the last and with the averaged weights.", "{is_drawn:-}{capped:*} Stopped by the epoch cap."]
    notes:
      - "{is_listed:-}{capped:*} Not converged: stopped by the epoch cap."
      - "{final_weights:On} {corpus}, the final weights are scored."
      - "{dev_chooses:On} {corpus}, dev chooses the epoch."
  - view: table
    name: mcdonald2010-times
    caption: Epochs and seconds to come within a tenth of the serial learner's best dev error.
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
    caption: "{corpus_title}: dev score by time, for the four systems. Their first epochs lie below the plot. Modelled time gives each shard a core of its own; measured time is on the cores at hand."
    where: {is_drawn: true}
    per_epoch: true
    y: dev
    y_label: dev {metric_title}
    log: x
    line: "{system}"
    names: *names
    shared: xy
    skipped_share: 0.25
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
      come within a tenth of its best dev error with the same kind of weights. A run that never did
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
      - y: epochs_to_target
        y_label: epochs to the target
        from_zero: true
      - {y: modelled_speedup, y_label: modelled speed-up over serial, only: {mixing: uniform}, from_zero: true}
  - view: table
    name: mcdonald2010-best-shards
    caption: The count of shards that reaches the target first in modelled time, as quartiles over corpora.
    where: &averaged_sweep {system: [serial, iterative], mixing: uniform, weights: averaged}
    rows: &best_counts mixtron.studies.mcdonald2010:best_shard_counts
    by: [mixing_cost]
    columns: [corpora, lower, median, upper]
    compared: []
    in_report: false
  - view: curves
    name: mcdonald2010-best-shards
    heading: The best count of shards, by the cost of mixing
    caption: >-
      The count of shards that reaches the target first, with averaged weights and a core for each
      shard. Time is modelled, as epochs x (1 / shards + the cost of a mix); it was not measured on a
      cluster. A count has the median of its replicates, and is never the best if most never got there.
    where: *averaged_sweep
    rows: *best_counts
    x: mixing_cost
    x_label: cost of one mix, in serial epochs
    y: median
    y_label: best count of shards
    log: xy
    line: "median of {corpora} corpora"
    layers:
      - {style: band, y: lower, up_to: upper, legend: their middle half}
      - {style: band, y: paper_least, up_to: paper_most, colour: paper, legend: "25 to 50, as published"}

deviations:
  - $protocol:
      published: []
      fixed: ["Each system trains for a fixed budget, and dev chooses its epoch."]
      ours:
        - Sentences are shuffled every epoch.
        - Dev chooses each run's epoch.
        - A run has converged when its training mistakes barely fall over the last quarter of its epochs, where the paper looks at three.
  - The paper does not say how sentences were dealt to shards. We deal them at random.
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
