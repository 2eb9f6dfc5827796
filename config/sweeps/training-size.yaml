# Learning curves.
sweeps:
  training-size:
    corpora: [conll2002-es]
    base: {features: ner, scheme: iob2}
    grid:
      weights: [averaged, last]
      fraction: [0.02, 0.05, 0.1, 0.2, 0.5, 1]
