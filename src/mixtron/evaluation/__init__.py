"""Comparing predictions with gold: scores, errors and significance."""
