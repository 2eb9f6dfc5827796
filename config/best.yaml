# Beyond the papers: dev chooses among a few strong settings. CoNLL-2003 is run if you have it.
name: best
run: [best]
skip_missing: true

best:
  corpora:
    [conll2000-np, conll2000-chunk, conll2002-es, conll2002-nl, conll2003, wnut17, ewt-upos, ewt-parse]
  outside:  # the second track; docs/data.md has these lexicons' terms
    conll2003:
      - &english {clusters: spacy-clusters-en, vectors: spacy-vectors-en, order: 1, c: 0.03}
      - {<<: *english, features: vector-contexts.txt, order: 2}
    wnut17:
      - {<<: *english, c: 0.1, outside_bias: auto}
    conll2002-es:
      - {clusters: spacy-clusters-es, vectors: spacy-vectors-es}
    conll2002-nl:
      - {vectors: spacy-vectors-nl, features: vector-contexts.txt, c: 0.03}
