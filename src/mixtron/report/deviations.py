"""Where we depart from each paper. A test holds docs/reproducing.md to these words."""

DEVIATIONS = {
    "collins2002": [
        "Sentences are shuffled every epoch.",
        "The chunker scores label bigrams and trigrams; the paper lists no such template for it.",
        "The count cut-off applies to label-history features as well.",
        "GIS has no correction feature, and is scored on dev at 20 evenly spaced iterations.",
        "MaxEnt with a Gaussian prior (me-l2) is our addition.",
        "Test scores are given for every method; the paper gives them for the two that dev chose.",
    ],
    "mcdonald2010": [
        "The paper names kinds of NER feature but no templates; ours are the preset ner.",
        "Sentences are dealt to shards at random, and shuffled every epoch.",
        "Dev chooses each run's epoch. The paper's NER scores are on dev; verdicts here use test.",
        "The paper does not define averaging under mixing. Ours is the mean of the local weights"
        " after every example, over all shards and epochs.",
        "A run has converged when its training mistakes barely fall over the last quarter of its"
        " epochs, and at least three. The paper's fixed three would stop 100 shards far too early.",
        "Parsers hash their features, and are scored on all words, punctuation included. At first"
        " order they decode with Eisner's algorithm; the paper has only the second-order model.",
        "Shards share a few cores, so their wall-clock time is modelled: the slowest shard's CPU"
        " time plus mixing, with no network. Measured times stand beside it.",
    ],
}
