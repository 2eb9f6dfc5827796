# Published figures, by experiment and row. They are shown beside ours and feed no computation.

collins2002-np:  # Collins 2002: F; dev from figure 4, test for the best dev settings only
  corpus: Ramshaw and Marcus's NP chunks, with WSJ section 21 as dev
  rows:
    perc-avg-cc0: {dev: 93.53, test: 93.63, iterations: 13}
    perc-last-cc0: {dev: 93.04, iterations: 35}
    perc-avg-cc5: {dev: 93.33, iterations: 9}
    perc-last-cc5: {dev: 91.88, iterations: 39}
    me-cc0: {dev: 92.34, iterations: 900}
    me-cc5: {dev: 92.65, test: 93.29, iterations: 200}

collins2002-pos:  # Collins 2002: error in percent
  corpus: the whole Penn Treebank WSJ, with 912,344 training tokens
  rows:
    perc-avg-cc0: {dev: 2.93, test: 2.89, iterations: 10}
    perc-last-cc0: {dev: 3.68, iterations: 20}
    perc-avg-cc5: {dev: 3.03, iterations: 6}
    perc-last-cc5: {dev: 4.04, iterations: 17}
    me-cc0: {dev: 3.4, iterations: 100}
    me-cc5: {dev: 3.28, test: 3.28, iterations: 200}

mcdonald2010-ner:  # McDonald, Hall and Mann 2010: F on the dev set; 10 shards, uniform mixing
  corpus: CoNLL-2003 English
  rows:
    serial last: {dev: 85.8}
    serial averaged: {dev: 88.2}
    subsample last: {dev: 75.3}
    subsample averaged: {dev: 76.6}
    mix last: {dev: 81.5}
    mix averaged: {dev: 81.6}
    iterative last: {dev: 87.9}
    iterative averaged: {dev: 88.1}

mcdonald2010-parse:  # the same paper: UAS on the test set, with the second-order model
  corpus: the Czech Prague Dependency Treebank, parsed at second order
  rows:
    serial last: {test: 81.3}
    serial averaged: {test: 84.7}
    subsample last: {test: 77.2}
    subsample averaged: {test: 80.1}
    iterative last: {test: 83.5}
    iterative averaged: {test: 84.5}

to-beat:  # test scores of single models of this family, without outside resources
  conll2000-np: {test: 94.38, source: "Sha and Pereira 2003, CRF"}
  conll2000-chunk: {test: 93.88, source: "Suzuki and Isozaki 2008, supervised CRF"}
  conll2002-es: {test: 81.39, source: "the shared task's winner"}
  conll2002-nl: {test: 79.71, source: "Stanford's tagger"}
  conll2003: {test: 86.53, source: "Ratinov and Roth 2009, with non-local features"}
  ewt-upos: {test: 94.4, source: "UDPipe 1, on EWT 2.5"}
  ewt-xpos: {test: 93.9, source: "UDPipe 1, on EWT 2.5"}
  ewt-parse: {test: 88.1, source: "UDPipe 1, on EWT 2.5 with gold morphology"}
