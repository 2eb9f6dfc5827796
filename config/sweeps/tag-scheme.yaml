# The scheme that spans are learned in. Scores are always of spans, so they compare.
sweeps:
  tag-scheme:
    corpora: [conll2000-np, conll2002-es]
    base: {scheme: iob2}
    grid:
      scheme: [io, iob1, iobes]
