# Decoding only the label sequences that the scheme allows.
sweeps:
  legal-decoding:
    corpora: [conll2002-es, wnut17]
    base: {features: ner, scheme: iob2, legal: false}
    grid:
      legal: [false, true]
      scheme: [iob2, iobes]
