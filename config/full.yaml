# Both papers as published, on six and seven independent texts. docs/verdicts.md gives the reasons
# for these corpora and replicates, which were fixed before the run.
name: full
run: [collins2002, mcdonald2010, deviations, theorems]
seeds: [1, 2, 3]

collins2002:
  corpora: [conll2000-np, wsj-pos, ewt-xpos, brown-pos, cltt-upos, nerkor-upos]
  patience: 4
  prior_cutoff: 1  # the feature pairs that GIS has
  variances: [4, 16]
  lbfgs_iterations: 120
  by_corpus:
    wsj-pos: {folds: 5}
    cltt-upos: {folds: 5}

mcdonald2010:
  corpora: [conll2002-es, conll2002-nl, wnut17, nerkor-ner, wsj-parse, ewt-parse, cltt-parse]
  seeds: [1, 2, 3, 4, 5]
  shard_counts: [2, 5, 25, 50, 100]
  sweep_replicates: 3
  parsing_shard_counts: [25, 50, 100]
  parsing_epochs: 150
  by_corpus:
    nerkor-ner: {seeds: [1, 2, 3], sweep_replicates: 1}
    wsj-parse: {folds: 5, sweep_replicates: 1}
    ewt-parse: {seeds: [1, 2, 3], sweep_replicates: 1}
    cltt-parse: {folds: 5, sweep_replicates: 1, parsing_orders: [2]}  # Czech, and the paper's model

deviations:
  corpora: [conll2000-np, conll2002-es]
