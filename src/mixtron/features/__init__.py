"""This package turns templates and a corpus into arrays of predicate ids."""
