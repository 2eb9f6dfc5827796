"""From templates and a corpus to arrays of predicate ids."""
