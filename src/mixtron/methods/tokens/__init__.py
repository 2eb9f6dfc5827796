"""Token classifiers: the voted and the kernel perceptron, and baselines that count."""
