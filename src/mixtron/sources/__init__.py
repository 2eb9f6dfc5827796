"""This package gets the corpora: it has the registry, finds or downloads files, and splits them."""
