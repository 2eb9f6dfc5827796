# The structured SVM's subgradient learner, closing on the least objective that cutting planes prove possible.
title: The SVM's optimum
usual_corpora: [conll2000-np]
options:
  sentences: {default: 60, maximum: 500, description: The first so many of the training set make the problem.}
  c: {default: 0.1, description: This is the price of a violation.}
  epochs: {default: 4096, description: The subgradient learner makes so many passes.}

arms:
  tagging:
    - settings: {patience: 0, scheme: iob2}
      replicates: 1
      method: {id: approach-the-optimum, arguments: {sentences: $sentences, c: $c, epochs: $epochs}}

views:
  - view: table
    name: optimum
    caption: The structured SVM's objective on a small problem, by stochastic subgradient descent.
    by: [corpus, task, weights, epoch]
    columns: [metric, objective, above_percent, optimum_low, optimum_high, planes]
    show: [corpus, weights, epoch, {objective: "{objective:.4f}", above the optimum (%): above_percent}]
    notes: ["On {corpus}, {planes:,} planes put the optimum in [{optimum_low:.4f}, {optimum_high:.4f}]."]
    compared: [objective]
  - view: curves
    name: optimum-{group}
    caption: "{corpus_title}: the subgradient learner closing on the optimum."
    x: epoch
    y: above_percent
    y_label: objective above the optimum (%)
    log: xy
    line: "{weights} weights"
