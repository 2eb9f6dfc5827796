"""Decoders find the best structure in arrays of scores. They know no features or weights."""
