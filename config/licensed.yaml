# The papers' own corpora, from your copies in the MIXTRON_DATA folders; docs/data.md says which
# files. Those that you do not have are left out.
name: licensed
run: [collins2002, mcdonald2010, reranking, skipchain]
skip_missing: true

collins2002:
  corpora: [rm-np, ptb-pos]

mcdonald2010:
  corpora: [conll2003, pdt-parse]
  parsing_orders: [2]

reranking:
  corpora: [conll2003]

skipchain:
  corpora: [conll2003]
