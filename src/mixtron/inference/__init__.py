"""Score arrays in, best structure out. Nothing here knows of features or weights."""
