# Both papers on the panel, and on those of their own corpora that you have. docs/plan.md gives the
# reasons for these corpora, budgets and replicates, which were fixed before the run.
name: full
corpus_sheet: panel.tsv
skip_missing: true
seeds: [1, 2, 3, 4, 5]

collins2002:
  corpora: [
    conll2000-np, rm-np, ptb-pos,
    wsj-pos, ewt-upos, ewt-xpos, brown-pos, cltt-upos, nerkor-upos, afrikaans-afribooms,
    ancient-hebrew-ptnk, armenian-armtdp, basque-bdt, chinese-gsd, classical-chinese-kyoto,
    coptic-scriptorium, dutch-lassysmall, estonian-edt, french-sequoia, genia-pos,
    gothic-proiel, hungarian-szeged, icelandic-icepahc, indonesian-gsd, latvian-fullstack,
    lithuanian-alksnis, pomak-philotis, portuguese-bosque, russian-taiga,
    scottish-gaelic-arcosg, swedish-lines, thai-tud, torot, turkish-imst, udt2-de, udt2-es,
    udt2-fr, uyghur-udt, welsh-ccg, wolof-wtb,
  ]
  shown: [conll2000-np, rm-np, ptb-pos, wsj-pos]
  unpooled: [rm-np, ptb-pos]
  subsets:
    the corpora of release 0.2.0: [wsj-pos, ewt-xpos, brown-pos, cltt-upos, nerkor-upos]
  prior_cutoff: 1  # the feature pairs that GIS has
  variances: [4, 16]
  lbfgs_iterations: 120

mcdonald2010:
  corpora: [
    conll2003, pdt-parse, wnut17, wsj-parse, cltt-parse,
    conll2002-es, conll2002-nl, nerkor-ner, bc2gm, elner18, estonian-edt-ner, japanese-gsd-ner,
    latvian-fullstack-ner, lener-br, masakha-hau, masakha-ibo, masakha-kin, masakha-nya,
    masakha-swa, myner, ner-uk, stackoverflow-ner, thai-ner, turkish-wiki-ner, turku-ner,
    uner-hr,
    ewt-parse, estonian-edt-parse, icelandic-icepahc-parse, latvian-fullstack-parse,
    portuguese-bosque-parse, torot-parse, udt2-de-parse, udt2-es-parse, udt2-fr-parse,
  ]
  shown: [conll2003, pdt-parse, conll2002-es, ewt-parse]
  unpooled: [conll2003, pdt-parse, wnut17, wsj-parse, cltt-parse]  # licensed, or under 150,000 tokens
  subsets:
    the corpora of release 0.2.0:
      [conll2002-es, conll2002-nl, wnut17, nerkor-ner, wsj-parse, ewt-parse, cltt-parse]
  protocol: fixed
  parsing_seeds: [1, 2]
  variations:
    contiguous shards: &contiguous {assignment: contiguous}
  samples: [20000, 60000]
  by_corpus:
    wnut17: &small {variations: {}, samples: []}
    wsj-parse: *small
    cltt-parse: *small
    conll2003:
      protocol: published
      sweep_replicates: 5
      samples: []
      variations:
        contiguous shards: *contiguous
        the stopping rule at 0.1%: {tolerance: 0.1}
        the stopping rule at 1%: {tolerance: 1}
        150 epochs and no stopping rule: {tolerance: 0, epochs: 150}
    pdt-parse: {protocol: published, parsing_orders: [2], parsing_epochs: 150, variations: {}}
