# Test scores for the `best` table. `differs` becomes a note under it, and says where the comparison
# is not like for like.
conll2000-np:
  test: 94.38
  source: Sha and Pereira 2003, CRF
  differs: both are given the corpus's automatic POS tags; their chain is of second order.
conll2000-chunk:
  test: 93.88
  source: Suzuki and Isozaki 2008, supervised CRF
  differs: >-
    both are given the corpus's automatic POS tags. This is a baseline in their paper, whose own
    system scores 95.15 with unlabelled text.
conll2002-es:
  test: 81.39
  source: Carreras et al. 2002, the shared task's winner
  differs: >-
    theirs is no linear model, but two stages of boosted decision trees, and it uses gazetteers and
    trigger words. Ours reads POS tags that were added to the corpus after the task. Stanford's
    tagger, a MaxEnt Markov model, scores 81.14.
conll2002-nl:
  test: 79.71
  source: Stanford's tagger
  differs: >-
    theirs is a MaxEnt Markov model, with a score from its web page. Ours reads the corpus's
    automatic POS tags and a word's other mentions nearby; we do not know whether theirs did.
conll2003:
  test: 86.53
  source: Ratinov and Roth 2009, with non-local features
  differs: >-
    ours reads the corpus's automatic POS tags, and theirs uses none. With gazetteers and word
    clusters they score 90.8.
ewt-upos: &udpipe
  test: 94.4
  source: UDPipe 1, on EWT 2.5
  differs: >-
    ours is trained and tested on release 2.16, whose annotation has been revised since 2.5.
    Both are given gold tokens.
ewt-xpos: {<<: *udpipe, test: 93.9}
ewt-parse:
  test: 88.1
  source: UDPipe 1, on EWT 2.5 with gold morphology
  differs: >-
    theirs is a neural, transition-based parser, given gold tags, features and lemmas. Ours is given
    gold tags, and is trained and tested on release 2.16, whose annotation has been revised since 2.5.
conll2003+outside: &agerri
  test: 91.36
  source: Agerri and Rigau 2016
  differs: >-
    with outside resources, theirs is an averaged perceptron on several stacked clusterings, which
    were induced for the task from other text than ours.
conll2002-es+outside: {<<: *agerri, test: 84.30}
conll2002-nl+outside: {<<: *agerri, test: 84.91}
wnut17+outside:
  test: 41.86
  source: the shared task's winner
  differs: with outside resources, theirs is a neural network.
