"""How weights are learned: update rules for the one online loop, and batch learners."""
