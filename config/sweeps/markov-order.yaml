# No label history, bigrams and trigrams.
sweeps:
  markov-order:
    corpora: [wsj-pos, conll2000-np]
    grid:
      order: [0, 1, 2]
