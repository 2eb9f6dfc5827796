"""Corpora: where they come from, their file formats, tag schemes and splits."""
