"""Trained models: taggers and parsers, their files, and labelling raw text with them."""
