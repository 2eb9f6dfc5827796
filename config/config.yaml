# The default run. Another config replaces this one, and need only say where it differs from the
# defaults; docs/configuration.md lists every key.
name: default
run: [collins2002, mcdonald2010, theorems]
seeds: [1, 2, 3]

collins2002:
  corpora: [conll2000-np, wsj-pos]

mcdonald2010:
  corpora: [conll2002-es, wsj-parse]
  shards: 10  # with every seed
  shard_counts: [2, 5, 25, 50, 100]  # with the first
