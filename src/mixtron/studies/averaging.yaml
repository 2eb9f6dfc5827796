# Three ways to the averaged weights: storing every vector, a dense running sum, and the counter trick.
title: Averaging three ways
usual_corpora: [conll2000-np]
options:
  hash_bits: {default: [12, 14, 16, 18, 20, 22], minimum: 10, maximum: 26, description: The model has about 2^bits weights.}
  sentences: {default: 500, description: The one pass that is averaged has so many sentences.}

arms:
  tagging:
    - settings: {patience: 0}
      replicates: 1
      method: {id: average-three-ways, arguments: {hash_bits: $hash_bits, sentences: $sentences}}

views:
  - view: table
    name: averaging
    caption: Averaging the weights after every sentence of one pass, given the pass's updates.
    by: [corpus, task, way, weights]
    columns: [metric, milliseconds, megabytes, largest_difference]
    show: [corpus, way, weights, {time (ms): "{milliseconds:.1f}", memory (MB): megabytes, largest difference: "{largest_difference:.0e}"}]
    notes:
      - The difference is from the trainer's own averaged weights, which are single precision. Every vector is stored only where that takes under a gigabyte.
    compared: []
  - view: curves
    name: averaging-{group}
    caption: "{corpus_title}: the measured cost of averaging one pass."
    x: weights
    log: xy
    line: "{way}"
    shared: x
    panels: [{y: milliseconds}, {y: megabytes}]
