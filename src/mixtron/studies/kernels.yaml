# The dual perceptron on tokens, under linear, polynomial and Gaussian kernels (Freund and Schapire 1999).
title: Kernels
usual_corpora: [conll2000-np, conll2002-es]
options:
  tokens: {default: 60000, description: "It trains on so many tokens, in whole sentences. The time grows with their square."}
  epochs: {default: 4, description: Each kernel makes so many passes.}
  degrees: {default: [2, 3, 4], minimum: 2, maximum: 6, fewest: 0, description: The polynomial kernels have these degrees.}
  widths: {default: [16.0], minimum: 1, fewest: 0, description: The Gaussian kernels have these widths.}

arms:
  tagging:
    - <<: &tokens {settings: {patience: 0, order: 0, legal: false}, label: {metric: error}, replicates: 1}
      method: {<<: &dual {id: train-dual, arguments: {tokens: $tokens, epochs: $epochs}}, each: {kernel: [linear], degree: [1]}}
    - {<<: *tokens, method: {<<: *dual, each: {kernel: [polynomial], degree: $degrees}}}
    - {<<: *tokens, method: {<<: *dual, each: {kernel: [Gaussian], width: $widths}}}
    - {<<: *tokens, method: {<<: *dual, each: {kernel: ["linear, with conjunctions"]}}}
tidy: mixtron.studies.token_classifiers:with_kernel_names

views:
  - view: table
    name: kernels
    caption: "The kernel perceptron on single features: token error in percent, with one seed."
    by: [corpus, task, kernel, weights]
    columns: [metric, dev, test, support, tokens, degree]
    show: [corpus, kernel, weights, dev, test, support, tokens]
  - view: curves
    name: kernels-{group}
    heading: "{corpus_title}, {tokens:,} training tokens"
    caption: "{corpus_title}: error and support by degree. Degree 1 is linear."
    only: {has_degree: true}
    x: degree
    line: polynomial, {weights}
    layers: [{only: {has_degree: false, weights: averaged}, line: "{kernel}, averaged", style: level}]
    height: 3.6
    panels:
      - {y: test, y_label: test error (% of tokens)}
      - {y: support, y_label: support (training tokens)}
