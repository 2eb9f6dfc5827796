# Does outer momentum need fewer epochs than uniform and per-weight mixing? docs/own-method.md
# walks through this file. CoNLL-2003 is run if you have it.
plugins: [outer_momentum.py]
skip_missing: true
keep_models: false

sweeps:
  momentum:
    corpora: [conll2002-*, conll2003, wnut17, nerkor-ner]
    base: {epochs: 150, patience: 20}
    grid: {shards: [10, 100]}
    variants:
      per-weight: {mixing: per-weight}
      momentum: {mixing: momentum}
    search:
      momentum: {low: 0.5, high: 0.95}
      outer_rate: {low: 0.5, high: 4, log: true}
    trials: 4
    claims:
      beats-uniform-10: &uniform
        {a: momentum, b: base, called: [momentum, uniform mixing], measure: epochs, at: {shards: 10}}
      beats-uniform-100: {<<: *uniform, at: {shards: 100}}
      beats-per-weight-10: {a: momentum, b: per-weight, measure: epochs, at: {shards: 10}}
      beats-per-weight-100: {a: momentum, b: per-weight, measure: epochs, at: {shards: 100}}
