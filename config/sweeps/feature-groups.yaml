# Which feature groups matter: each left out, and each added to the words alone.
sweeps:
  feature-groups:
    corpora: [conll2002-es]
    base: {features: ner, scheme: iob2}
    leave_one_out: true
    add_one_in: true
    core: [words]
