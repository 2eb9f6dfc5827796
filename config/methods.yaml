# The methods around the two papers, on their usual corpora.
name: methods
run:
  [voting, kernels, logistic, averaging, hashing, optimum, fields, reranking, fragments, delay, pipelining, skipchain]
