# Both papers on every public corpus, and the methods around them on their usual corpora.
name: full
run: [collins2002, mcdonald2010, theorems, voting, kernels, logistic, reranking, delay, skipchain]

collins2002:
  corpora: [conll2000-np, wsj-pos, conll2000-chunk, ewt-upos, ewt-xpos]

mcdonald2010:
  corpora: [conll2002-es, conll2002-nl, wnut17, wsj-pos, conll2000-np, ewt-parse, cltt-parse]
  parsing_orders: [1, 2]
  parsing_epochs: 10  # second-order parsers cost more than all else together
  parsing_seeds: [1]
