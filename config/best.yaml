# Beyond the papers: dev chooses among a few strong settings. CoNLL-2003 is run if you have it.
name: best
run: [best]
skip_missing: true

best:
  corpora: [conll2000-np, conll2000-chunk, conll2002-es, conll2002-nl, conll2003, ewt-upos, ewt-parse]
