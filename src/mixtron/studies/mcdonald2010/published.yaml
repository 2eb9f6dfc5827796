# Published figures, by experiment and row. They are shown beside ours and feed no computation.
# `effects` are the differences between those rows that each claim is about, in points of score.

mcdonald2010-ner:  # McDonald, Hall and Mann 2010: F on the dev set; 10 shards, uniform mixing
  corpus: CoNLL-2003 English
  rows:
    serial last: {dev: 85.8}
    serial averaged: {dev: 88.2}
    subsample last: {dev: 75.3}
    subsample averaged: {dev: 76.6}
    mix last: {dev: 81.5}
    mix averaged: {dev: 81.6}
    iterative last: {dev: 87.9}
    iterative averaged: {dev: 88.1}
  effects:
    one-shard-is-not-enough: 11.6
    one-shot-falls-short: 6.6
    iterative-matches-serial: -0.1
    iterative-beats-serial-last: 2.1

mcdonald2010-parse:  # McDonald, Hall and Mann 2010: UAS on the test set, with the second-order model
  corpus: the Czech Prague Dependency Treebank, parsed at second order
  rows:
    serial last: {test: 81.3}
    serial averaged: {test: 84.7}
    subsample last: {test: 77.2}
    subsample averaged: {test: 80.1}
    iterative last: {test: 83.5}
    iterative averaged: {test: 84.5}
  effects:
    one-shard-is-not-enough: 4.6
    iterative-matches-serial: -0.2
    iterative-beats-serial-last: 2.2
