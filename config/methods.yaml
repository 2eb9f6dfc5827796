# The methods around the two papers, on their usual corpora.
name: methods
run: [voting, kernels, logistic, reranking, delay, skipchain]
