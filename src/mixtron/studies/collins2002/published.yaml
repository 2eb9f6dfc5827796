# Published figures, by experiment and row. They are shown beside ours and feed no computation.
# `effects` are the differences between those rows that each claim is about, in points of score.

collins2002-np:  # Collins 2002: F; dev from figure 4, test for the best dev settings only
  corpus: Ramshaw and Marcus's NP chunks, with WSJ section 21 as dev
  rows:
    perc-avg-cc0: {dev: 93.53, test: 93.63, iterations: 13}
    perc-last-cc0: {dev: 93.04, iterations: 35}
    perc-avg-cc5: {dev: 93.33, iterations: 9}
    perc-last-cc5: {dev: 91.88, iterations: 39}
    me-cc0: {dev: 92.34, iterations: 900}
    me-cc5: {dev: 92.65, test: 93.29, iterations: 200}
  effects:
    averaging-helps: 0.49
    perceptron-beats-gis: 0.34
    cutoff-hurts-perceptron: 0.20
    cutoff-helps-maxent: 0.31

collins2002-pos:  # Collins 2002: error in percent
  corpus: the whole Penn Treebank WSJ, with 912,344 training tokens
  rows:
    perc-avg-cc0: {dev: 2.93, test: 2.89, iterations: 10}
    perc-last-cc0: {dev: 3.68, iterations: 20}
    perc-avg-cc5: {dev: 3.03, iterations: 6}
    perc-last-cc5: {dev: 4.04, iterations: 17}
    me-cc0: {dev: 3.4, iterations: 100}
    me-cc5: {dev: 3.28, test: 3.28, iterations: 200}
  effects:
    averaging-helps: 0.75
    perceptron-beats-gis: 0.39
    cutoff-hurts-perceptron: 0.10
    cutoff-helps-maxent: 0.12
