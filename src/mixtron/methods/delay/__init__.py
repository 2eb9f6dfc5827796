"""Delayed updates: their regret, and their speed on a pipeline of threads."""
