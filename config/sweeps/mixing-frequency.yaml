# Mixing more often than once an epoch, within a budget of 10 epochs.
sweeps:
  mixing-frequency:
    corpora: [conll2002-es]
    base: {features: ner, scheme: iob2, legal: false, shards: 10, epochs: 10, patience: 0}
    grid:
      rounds: [1, 2, 5, 20, 100]
      weights: [averaged, last]
