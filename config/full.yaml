# Both papers on every public corpus.
name: full
run: [collins2002, mcdonald2010]

collins2002:
  corpora: [conll2000-np, wsj-pos, conll2000-chunk, ewt-upos, ewt-xpos]

mcdonald2010:
  corpora:
    [conll2002-es, conll2002-nl, wnut17, wsj-pos, conll2000-np, wsj-parse, ewt-parse, cltt-parse]
  parsing_orders: [1, 2]
