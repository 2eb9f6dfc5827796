# What a count cut-off costs the perceptron. 1 keeps just the features that gold has.
sweeps:
  cutoff:
    corpora: [conll2000-np]
    base: {features: collins-chunk, scheme: iob2}
    grid:
      cutoff: [0, 1, 2, 3, 5, 10]
      weights: [averaged, last]
