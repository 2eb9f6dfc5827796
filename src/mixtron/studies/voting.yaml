# Last, random, voted and averaged weights on tokens (Freund and Schapire 1999), beside two baselines that count.
title: Voting and averaging
usual_corpora: [wsj-pos, conll2002-es]
options:
  epochs: {default: 10, description: The perceptrons make so many passes.}

arms:
  tagging:
    - settings: {patience: 0, order: 0, legal: false}
      label: {metric: error}
      method: {id: classify-tokens, arguments: {epochs: $epochs}}
tidy: mixtron.studies.token_classifiers:by_epoch

views:
  - view: table
    name: voting
    caption: "Token classification: test error in percent."
    where: {epoch: $epochs}
    by: [corpus, task, problem, method]
    columns: [metric, test, test_sd, first_epoch, first_epoch_sd]
    show: [corpus, problem, method, {after 1 epoch: first_epoch, at the end: test}]
    rivals_within: [problem]
  - view: curves
    name: voting-{group}
    caption: "{corpus_title}: token error by epoch. Bars are standard deviations over seeds."
    only: {method: [last, random, voted, averaged]}
    x: epoch
    y: test
    y_label: test error (% of tokens)
    log: y
    line: "{method}"
    layers: [{only: {method: [naive Bayes, Rocchio]}, style: level}]
    panels_by: problem
    title: "{problem}"
    height: 3.6
