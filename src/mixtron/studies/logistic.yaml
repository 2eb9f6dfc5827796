# Hashed logistic regression by SGD, beside the minimum of its objective: MaxEnt of order 0.
title: Logistic regression
usual_corpora: [conll2000-np]
tasks: [tagging]
options:
  hash_bits: {default: [14, 18, 22], minimum: 8, maximum: 30, fewest: 0, description: These sizes are compared with no hashing.}
  epochs: {default: 10, description: SGD makes at most so many passes.}

base: {learner: logistic, order: 0, variance: 1.0, epochs: $epochs}
variants:
  L-BFGS: {learner: maxent, epochs: 150}
grid: {hash_bits: $hash_bits}
