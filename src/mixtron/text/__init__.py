"""Cutting text into sentences and tokens, and the forms in which words are compared."""
