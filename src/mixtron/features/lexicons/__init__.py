"""Features from outside the corpus: word clusters, word vectors and gazetteers."""
