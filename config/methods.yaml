# The methods around the two papers, on their usual corpora. full.yaml has them too.
name: methods
run: [voting, kernels, logistic, reranking, delay, skipchain]
