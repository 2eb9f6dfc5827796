"""Getting the corpora: the registry, local copies, downloads, and the splits made from them."""
