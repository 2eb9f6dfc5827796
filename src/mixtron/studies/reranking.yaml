# Two perceptrons and boosting rerank a MaxEnt tagger's lists by features of whole entities (Collins 2002, ACL).
title: Reranking
usual_corpora: [conll2002-es, conll2002-nl]
options:
  nbest: {default: 20, minimum: 2, maximum: 200, description: Each list has so many candidates.}
  min_sentences: {default: 5, description: A feature is kept if the lists of so many sentences have it.}
  scales: {default: [0.5, 1.0, 2.0, 4.0], description: Dev chooses the scale of the tagger's log-probability among these.}
  epochs: {default: 10, description: This is the most for the perceptrons; dev chooses.}
  rounds: {default: 10000, description: This is the most for boosting; dev chooses.}

arms:
  ner:
    - settings: {recipe: listing}
      seeds: [1]
      method:
        id: rerank
        arguments: {nbest: $nbest, min_sentences: $min_sentences, scales: $scales, epochs: $epochs, rounds: $rounds, seeds: $seeds}
        after_folds: {id: train-fold}
tidy: mixtron.studies.rerankers:with_boundaries

differences:
  - {against: {method: baseline}, by: [method, nbest]}
  - {against: {method: baseline}, by: [method, nbest], on: boundary_test, prefix: boundary_}

views:
  - view: table
    name: reranking
    caption: "Reranking a MaxEnt tagger's lists: F, and its change on test."
    where: {metric: f1}
    by: [corpus, task, method, nbest]
    columns: [metric, dev, dev_sd, test, test_sd, difference, low, high, scale, train, boundary_test, boundary_difference,
      boundary_low, boundary_high]
    show:
      - corpus
      - method
      - list: nbest
      - train
      - dev
      - test
      - {change: "{difference:+.2f}", 95% interval: "[{low:+.2f}, {high:+.2f}]"}
      - {boundary F: boundary_test, its change: "{boundary_difference:+.2f}"}
    names:
      method: {baseline: tagger, reranked: averaged perceptron, voted: voted perceptron, boosted: boosting}
    scores: [dev, test, boundary_test]
    no_rivals: {method: oracle}
    detail: [train, its change]
    notes:
      - An oracle picks by the gold labels. Boundary F ignores the types, as the paper does. Train is of the jackknifed lists that the rerankers learn from.
    compared: [dev, test, difference, boundary_test]
  - view: table
    name: reranking-headroom
    caption: The gold entities of dev, and what the averaged perceptron's reranking does to them.
    where: {metric: entities}
    by: [corpus, task, text]
    columns: [metric, entities, missed, within_reach, type_only, mended, broken]
    show: [corpus, text, entities, missed, within_reach, type_only, mended, broken]
    notes: ["Within reach: the oracle finds them. Type only: those of them with the right extent."]
    compared: [mended]
