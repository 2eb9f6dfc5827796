# The whole pipeline in about a minute, with no network, on generated toy text.
name: demo
run: [collins2002, mcdonald2010, scaling, theorems, groups, trees]
seeds: [1, 2]
keep_models: false

collins2002:
  corpora: [demo-pos]
  protocol: ours
  epochs: 10
  gis_iterations: 40
  lbfgs_iterations: 40
  variances: [4]

mcdonald2010:
  corpora: [demo-ner]
  protocol: ours
  epochs: 40
  shards: 4
  shard_counts: [16]
  systems:
    per-weight: {mixing: per-weight}

scaling:
  corpora: [demo-ner]
  epochs: 40
  schedules: [per-weight, minibatch]
  shard_counts: [4, 16]

theorems:
  examples: 200
  shard_counts: [4, 16]

sweeps:
  groups:
    corpora: [demo-chunk]
    base: {features: words}
    variants:
      with tags: {features: collins-chunk}
    leave_one_out: true
    seeds: [1]
  trees:
    corpora: [demo-parse]
    base: {hash_bits: 18, epochs: 4, projective: true}
    variants:
      siblings: {order: 2}
    seeds: [1]
