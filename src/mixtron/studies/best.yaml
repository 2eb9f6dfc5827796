# Beyond the papers: a few strong settings for each task, among which dev chooses.
title: Beyond the papers
usual_corpora: [conll2000-np, conll2002-es]
options:
  candidates:
    type: settings by task
    default:
      pos: [{c: 0.1}, {c: 0.3}]
      chunk: [{c: 0.1}, {c: 0.3}]
      ner: [{order: 1}, {order: 2}]
      parse: [{order: 1}, {order: 2}]
    description: These are changes to the recipe `best`, by task. Parsers are chosen for each order.
  outside: {type: settings by corpus, default: {}, description: "These are the candidates of a second track, which may name lexicons."}

arms: {any: mixtron.studies.best:arms}
tidy: mixtron.studies.best:tidy

views:
  - view: table
    name: best
    caption: The candidate that dev chose, beside a published test score.
    by: [corpus, task, order, settings, outside_resources]
    aliases: {dev: dev_score, test: test_score}
    columns: [metric, dev, test, dev_sd, test_sd, test_las, seed_count, paper_test, paper_source]
    show: [corpus, outside_resources, settings, metric, dev, test, {test LAS: test_las, published: paper_test, by: paper_source}]
    notes: ["{corpus}: {paper_differs}", "{credits}"]

# Test scores. `paper_differs` says where the comparison is not like for like.
published:
  - corpus: conll2000-np
    outside: false
    paper_test: 94.38
    paper_source: Sha and Pereira 2003, CRF
    paper_differs: >-
      both are given the corpus's automatic POS tags; their chain is of second order.
  - corpus: conll2000-chunk
    outside: false
    paper_test: 93.88
    paper_source: Suzuki and Isozaki 2008, supervised CRF
    paper_differs: >-
      both are given the corpus's automatic POS tags. This is a baseline in their paper, whose own
      system scores 95.15 with unlabelled text.
  - corpus: conll2002-es
    outside: false
    paper_test: 81.39
    paper_source: Carreras et al. 2002, the shared task's winner
    paper_differs: >-
      theirs is no linear model, but two stages of boosted decision trees, and it uses gazetteers
      and trigger words. Ours reads POS tags that were added to the corpus after the task.
      Stanford's tagger, a MaxEnt Markov model, scores 81.14.
  - corpus: conll2002-nl
    outside: false
    paper_test: 79.71
    paper_source: Stanford's tagger
    paper_differs: >-
      theirs is a MaxEnt Markov model, with a score from its web page. Ours reads the corpus's
      automatic POS tags and a word's other mentions nearby; we do not know whether theirs did.
  - corpus: conll2003
    outside: false
    paper_test: 86.53
    paper_source: Ratinov and Roth 2009, with non-local features
    paper_differs: >-
      ours reads the corpus's automatic POS tags, and theirs uses none. With gazetteers and word
      clusters they score 90.8.
  - corpus: ewt-upos
    outside: false
    paper_test: 94.4
    paper_source: UDPipe 1, on EWT 2.5
    paper_differs: &udpipe >-
      ours is trained and tested on release 2.16, whose annotation has been revised since 2.5. Both
      are given gold tokens.
  - corpus: ewt-xpos
    outside: false
    paper_test: 93.9
    paper_source: UDPipe 1, on EWT 2.5
    paper_differs: *udpipe
  - corpus: ewt-parse
    outside: false
    paper_test: 88.1
    paper_source: UDPipe 1, on EWT 2.5 with gold morphology
    paper_differs: >-
      theirs is a neural, transition-based parser, given gold tags, features and lemmas. Ours is
      given gold tags, and is trained and tested on release 2.16, whose annotation has been revised
      since 2.5.
  - corpus: conll2003
    outside: true
    paper_test: 91.36
    paper_source: Agerri and Rigau 2016
    paper_differs: &agerri >-
      with outside resources, theirs is an averaged perceptron on several stacked clusterings, which
      were induced for the task from other text than ours.
  - corpus: conll2002-es
    outside: true
    paper_test: 84.3
    paper_source: Agerri and Rigau 2016
    paper_differs: *agerri
  - corpus: conll2002-nl
    outside: true
    paper_test: 84.91
    paper_source: Agerri and Rigau 2016
    paper_differs: *agerri
  - corpus: wnut17
    outside: true
    paper_test: 41.86
    paper_source: the shared task's winner
    paper_differs: >-
      with outside resources, theirs is a neural network.
