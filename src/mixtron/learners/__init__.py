"""Weights are learned by an update rule in the one online loop, or by a batch learner."""
