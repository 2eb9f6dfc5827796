# The rival learners, all of first order and with no cut-off. The base is the averaged perceptron.
# Only the HMM has other features, since it cannot use overlapping ones.
sweeps:
  learners:
    corpora: [conll2000-np, wsj-pos]
    base: {order: 1, cutoff: 0}
    variants:
      MIRA: {learner: mira, c: 0.01}
      structured SVM: {learner: ssvm, c: 0.1}
      MaxEnt: {learner: maxent}
      CRF: {learner: crf, variance: 4}
      HMM: {learner: hmm}
