# The rival learners on the same features. The base is the averaged perceptron.
sweeps:
  learners:
    corpora: [conll2000-np, wsj-pos]
    variants:
      MIRA: {learner: mira, c: 0.01}
      structured SVM: {learner: ssvm, c: 0.1}
      MaxEnt: {learner: maxent}
      CRF: {learner: crf, variance: 4}
      HMM: {learner: hmm, order: 2}
