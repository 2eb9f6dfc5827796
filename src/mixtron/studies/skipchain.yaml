# A skip chain, which ties repeated capitalised words and is decoded by a MILP, beside the plain chain.
title: The skip chain
usual_corpora: [conll2002-es, conll2002-nl]
options:
  window: {default: 20, description: At most so many sentences are decoded together.}
  seconds: {default: 10.0, description: The solver has this limit for one window.}
  seeds: {type: seeds, default: [1, 2, 3], description: Each seed takes minutes on each corpus.}
  epochs: {default: 4, description: It goes on from the trained chain for at most so many; dev chooses.}

arms:
  ner:
    - settings: {patience: 0, scheme: iob2}
      method: {id: train-chains, arguments: {window: $window, seconds: $seconds, epochs: $epochs}}
tidy: mixtron.studies.skipchain:tidy

differences:
  - {against: {method: chain}, by: [method]}

views:
  - view: table
    name: skipchain
    caption: "Tying repeated capitalised words: F, and its change on test."
    by: [corpus, task, method]
    columns: [metric, dev, dev_sd, test, test_sd, difference, low, high, test_links, decodings, expired]
    show: [corpus, method, test_links, dev, test, {change: "{difference:+.2f}", 95% interval: "[{low:+.2f}, {high:+.2f}]"}]
    notes:
      - The skip chain goes on from the chain, and is updated once a window; so is the second chain.
      - The solver's limit of $seconds s expired on {all_expired:,} of {all_decodings:,} windows.
      - "{any_expired:Their} labels may not be the best, and may not repeat."
      - "{one_seed:With} one seed, the intervals leave out the noise of training."
