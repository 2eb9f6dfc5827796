"""Reranking the lists of a first system, by features of whole entities or under kernels."""
