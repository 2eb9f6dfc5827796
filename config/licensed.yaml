# The papers' own corpora, from your copies in the MIXTRON_DATA folders; docs/data.md says which
# files. Those that you do not have are left out.
name: licensed
run: [collins2002, mcdonald2010, deviations, reranking, skipchain]
skip_missing: true

collins2002:
  corpora: [rm-np, ptb-pos]
  prior_cutoff: 1

mcdonald2010:
  corpora: [conll2003, pdt-parse]
  seeds: [1, 2, 3, 4, 5]
  sweep_replicates: 3
  parsing_orders: [2]
  parsing_shard_counts: [25, 50, 100]
  parsing_epochs: 150

deviations:
  corpora: [conll2003]

reranking:
  corpora: [conll2003]

skipchain:
  corpora: [conll2003]
