# Train on Hungarian news, and test on two other genres. Each group of features is left out in turn,
# word classes that are induced from the training text among them, and each variant is tuned on dev.
name: nerkor-genres
seeds: [1, 2, 3]

corpora:
  news:
    task: ner
    dataset: NYTK-NerKor
    label_column: CONLL:NER
    train: data/train/news/*
    dev: data/devel/news/*
    tests:
      fiction: data/test/fiction/*
      wikipedia: data/test/wikipedia/*

sweeps:
  genres:
    base:
      features: ner
      learner: ssvm
      scheme: iobes
      induce: train
      classes: [50, 200]
      epochs: 15
    leave_one_out: true
    search:
      c: {low: 0.02, high: 1, log: true}
    trials: 4
