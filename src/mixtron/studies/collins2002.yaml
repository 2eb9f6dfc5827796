# Collins 2002: the perceptron against MaxEnt, with and without averaging and a cut-off.
title: Collins 2002
paper: true
usual_corpora: [conll2000-np, wsj-pos]
options:
  protocol: {default: published, choices: [published, ours], description: "`published` follows the paper wherever it is known; `ours` shuffles."}
  folds: {type: folds, description: Cross-validate on the whole corpus. The folds are then the replicates.}
  fraction: {default: 1.0, maximum: 1, description: "Train on this share of the training sentences, drawn anew for each seed."}
  systems: {type: settings by name, default: {}, description: "These further systems, each a name with its settings, are trained under the same protocol, and are rows of the table."}
  shown: {type: corpora, default: ["*"], description: Only these corpora have curves and rows in the table for people. The TSV has all.}
  unpooled: {type: corpora, default: [], description: No verdict rests on these corpora.}
  subsets: {type: corpora by name, default: {}, description: "Each of these is pooled by itself too, as a test of sensitivity."}
  by_corpus: {type: keys by corpus, default: {}, description: These are other values of this study's keys for single corpora.}
  epochs: {type: integer, description: The perceptron makes so many passes; by default the recipe's.}
  gis_iterations: {default: 1000, description: This is the most for MaxEnt as published.}
  lbfgs_iterations: {default: 200, description: This is the most for MaxEnt with a prior.}
  variances: {default: [1.0, 4.0, 16.0, 64.0], description: Dev chooses the prior's variance among these.}
  patience: {default: 0, minimum: 0, description: "Unless it is 0, MaxEnt stops after so many of its 20 dev scores without a better one."}
  prior_cutoff: {default: 0, minimum: 0, description: MaxEnt with a prior meets the perceptron at this cut-off.}

folds: $folds
shown: $shown
unpooled: $unpooled
subsets: $subsets
arms: {tagging: mixtron.studies.collins2002:arms}
tidy: mixtron.studies.collins2002:tidy

claims:
  averaging-helps:
    text: Averaging helps
    called: [the averaged perceptron, the unaveraged one]
    a: {method: perc-avg-cc0}
    b: {method: perc-last-cc0}
  perceptron-beats-gis:
    text: The perceptron beats MaxEnt trained by GIS
    called: [the perceptron, MaxEnt by GIS]
    a: {method: [perc-avg-cc0, perc-avg-cc5]}
    b: {method: [me-cc0, me-cc5]}
  perceptron-beats-prior:
    text: The perceptron beats MaxEnt with a prior
    called: [the perceptron, MaxEnt with a prior]
    a: {method: perc-avg-cc$prior_cutoff}
    b: {method: me-l2}
    ours: true
  cutoff-hurts-perceptron:
    text: A cut-off hurts the perceptron
    called: [the perceptron with no cut-off, with a cut-off of 5]
    a: {method: perc-avg-cc0}
    b: {method: perc-avg-cc5}
  cutoff-helps-maxent:
    text: A cut-off helps MaxEnt
    called: [MaxEnt with a cut-off of 5, with none]
    a: {method: me-cc5}
    b: {method: me-cc0}
  last-swings-more:
    text: Unaveraged scores swing more from epoch to epoch
    called: [the averaged perceptron, the unaveraged one]
    a: {method: perc-avg-cc0}
    b: {method: perc-last-cc0}
    measure: swing

views:
  - view: table
    name: collins2002
    caption: "Collins 2002, figure 4: ours, at the iteration that dev chose, and as published."
    by: [corpus, task, method]
    aliases: {iterations: chosen_epoch}
    columns: [metric, dev, test, dev_sd, test_sd, seed_count, iterations, paper_dev, paper_test, paper_iterations,
      test_unknown_accuracy, variance, corpus_status, test_precision, test_recall]
    show:
      - corpus
      - {method: &name "{kind}, cut-off {cutoff}", metric: metric_title}
      - dev
      - test
      - {test P: test_precision, test R: test_recall, iterations: "{iterations:.0f}"}
      - paper_dev
      - paper_test
      - paper iterations: "{paper_iterations:.0f}"
    names:
      method:
        perc-avg-cc0: Perc, avg, cc=0
        perc-last-cc0: Perc, noavg, cc=0
        perc-avg-cc5: Perc, avg, cc=5
        perc-last-cc5: Perc, noavg, cc=5
        perc-avg-cc1: Perc, avg, cc=1
        me-cc0: ME, cc=0
        me-cc5: ME, cc=5
        me-l2: ME, prior
    printed:
      show:
        - {corpus: corpus, Method: method, metric: metric_title, Dev: "{dev:.2f}", Test: "{test:.2f}", Its: "{iterations:.0f}"}
        - {Paper dev: paper_dev, Paper test: paper_test}
      notes: ["Perc is the perceptron, with or without averaging; ME is MaxEnt; cc is the count cut-off. Ours are means over replicates."]
  - view: curves
    name: collins2002-curves-{group}
    caption: "{corpus_title}: dev {metric_title} as training goes on."
    per_epoch: true
    x: epoch
    y: dev
    y_label: dev {metric_title}
    line: *name
    colour: "{kind}"
    dash: "{cutoff}"
    shared: y
    skipped_share: 0.1
    height: 3.8
    panels:
      - {title: Perceptron, only: {is_online: true}}
      - {title: MaxEnt, only: {is_online: false}, x_label: iteration, log: x}

deviations:
  - $protocol:
      published: []
      ours: [Sentences are shuffled every epoch.]
  - The chunker scores label bigrams and trigrams; the paper lists no such template for it.
  - The count cut-off applies to label-history features as well.
  - GIS has no correction feature, and is scored on dev at 20 evenly spaced iterations.
  - MaxEnt with a Gaussian prior is our addition.
  - Test scores are given for every method; the paper gives them for the two that dev chose.

# F of chunks, and error of POS tags. Dev is from figure 4; test is for the best dev settings only.
published:
  - {experiment: collins2002-np, paper_corpus: "Ramshaw and Marcus's NP chunks, with WSJ section 21 as dev"}
  - {experiment: collins2002-np, method: perc-avg-cc0, paper_dev: 93.53, paper_test: 93.63, paper_iterations: 13}
  - {experiment: collins2002-np, method: perc-last-cc0, paper_dev: 93.04, paper_iterations: 35}
  - {experiment: collins2002-np, method: perc-avg-cc5, paper_dev: 93.33, paper_iterations: 9}
  - {experiment: collins2002-np, method: perc-last-cc5, paper_dev: 91.88, paper_iterations: 39}
  - {experiment: collins2002-np, method: me-cc0, paper_dev: 92.34, paper_iterations: 900}
  - {experiment: collins2002-np, method: me-cc5, paper_dev: 92.65, paper_test: 93.29, paper_iterations: 200}
  - {experiment: collins2002-pos, paper_corpus: "the whole Penn Treebank WSJ, with 912,344 training tokens"}
  - {experiment: collins2002-pos, method: perc-avg-cc0, paper_dev: 2.93, paper_test: 2.89, paper_iterations: 10}
  - {experiment: collins2002-pos, method: perc-last-cc0, paper_dev: 3.68, paper_iterations: 20}
  - {experiment: collins2002-pos, method: perc-avg-cc5, paper_dev: 3.03, paper_iterations: 6}
  - {experiment: collins2002-pos, method: perc-last-cc5, paper_dev: 4.04, paper_iterations: 17}
  - {experiment: collins2002-pos, method: me-cc0, paper_dev: 3.4, paper_iterations: 100}
  - {experiment: collins2002-pos, method: me-cc5, paper_dev: 3.28, paper_test: 3.28, paper_iterations: 200}
