# The default run. Another config replaces this one, and need only say where it differs from the
# defaults; docs/configuration.md lists every key.
name: default
run: [collins2002, mcdonald2010, theorems]
seeds: [1, 2]  # the corpus in its own order, and in another

collins2002:
  corpora: [conll2000-np, wsj-pos]
  patience: 4
  prior_cutoff: 1  # the feature pairs that GIS has
  variances: [4, 16]
  lbfgs_iterations: 120
  by_corpus:
    conll2000-np: {seeds: [1, 2, 3, 4, 5], patience: 0}  # the paper's data, so the runs of full.yaml

mcdonald2010:
  corpora: [conll2002-es, wsj-parse]
  shard_counts: [25, 50, 100]
  epochs: 100
  parsing_seeds: [1]
