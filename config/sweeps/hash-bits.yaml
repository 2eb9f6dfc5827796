# How few weights will do. The base gives every feature its own.
sweeps:
  hash-bits:
    corpora: [conll2000-np]
    grid:
      hash_bits: [12, 14, 16, 18, 20, 22, 24]
