seeds: [1]
run: [s, theorems]
corpora:
  own: {task: ner, train: own-train.conll, dev: own-dev.conll, test: own-test.conll}
theorems: {examples: 20, shard_counts: [2]}
sweeps:
  s:
    corpora: [own, demo-pos]
    base: {features: words, epochs: 2}
