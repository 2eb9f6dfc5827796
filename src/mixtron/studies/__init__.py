"""Studies: from a config to runs, one run's execution, and the papers' claims."""
