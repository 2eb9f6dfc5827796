"""Experiments that are more than one training. Each module's `perform` yields rows of results."""
