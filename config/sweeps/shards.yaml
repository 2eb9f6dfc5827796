# Iterative mixing by shard count, mixing weights, and how sentences are dealt. The base is serial.
sweeps:
  shards:
    corpora: [conll2002-es]
    base: {features: ner, scheme: iob2, legal: false, epochs: 400, patience: 0, tolerance: 0.5}
    grid:
      shards: [2, 10, 50]
      mixing: [uniform, error]
      assignment: [random, contiguous]
    seeds: [1]
