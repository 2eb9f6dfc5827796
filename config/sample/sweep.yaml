# Which features matter on the sample corpus? It is model-labelled, and far too small to trust.
corpora:
  model-labelled-sample:
    task: ner
    train: train.conll
    dev: dev.conll
    test: test.conll

sweeps:
  groups:
    base: {features: ner}
    leave_one_out: true
