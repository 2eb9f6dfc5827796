# The dual voted perceptron reranks under kernels that count shared fragments (Collins and Duffy 2002):
# the tagging kernel on NER, and the subtree kernel on trees.
title: Structure kernels
usual_corpora: [conll2002-nl, wsj-parse]
options:
  nbest: {default: 8, minimum: 2, maximum: 200, description: Each list has so many candidates.}
  sentences: {default: 3000, description: "It learns from so many, in one pass. The time grows with their square."}
  decay: {default: 0.3, maximum: 0.5, description: "A fragment counts for this to the power of its size. Above 0.5, long ones swamp the rest."}
  scales: {default: [1.0, 3.0], description: Dev chooses the scale of the first system's score among these.}

arms:
  ner:
    - settings: {recipe: listing}
      seeds: [1]
      method:
        <<: &reranker {id: rerank-by-fragments, arguments: {nbest: $nbest, sentences: $sentences, decay: $decay}, each: {scale: $scales}}
        after_folds: {id: train-fold}
  parse:
    - settings: {recipe: listing}
      seeds: [1]
      method: {<<: *reranker, after_folds: {id: list-trees, arguments: {nbest: $nbest}}}
tidy: mixtron.studies.rerankers:at_the_best_scale

differences:
  - {against: {method: first system}, by: [method]}

views:
  - view: table
    name: fragments
    caption: Reranking under a kernel, by the dual voted perceptron, and the change on test.
    by: [corpus, task, method]
    columns: [metric, dev, dev_sd, test, test_sd, difference, low, high, scale, support]
    show:
      - corpus
      - method
      - metric
      - {scale: "{scale:g}", support: "{support:.0f}"}
      - dev
      - test
      - {change: "{difference:+.2f}", 95% interval: "[{low:+.2f}, {high:+.2f}]"}
    no_rivals: {method: oracle}
    notes: [The support is the candidates that have a weight. An oracle picks by the gold labels.]
