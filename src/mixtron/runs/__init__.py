"""A run: one training, named by its content and stored in a folder that all studies share."""
