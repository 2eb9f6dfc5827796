"""The skip chain, which ties repeated words together and is decoded by a MILP."""
