# Hashing as a kernel (Weinberger et al. 2009): the error of hashed inner products, beside its formulas.
title: Hashing as a kernel
usual_corpora: [conll2000-np]
options:
  bits: {default: [4, 6, 8, 10, 12, 14, 16], maximum: 20, description: There are 2^bits buckets.}
  pairs: {default: 50, description: So many pairs of sentences are multiplied.}
  hashes: {default: 400, minimum: 2, description: So many hash functions are tried on each pair.}

arms:
  tagging:
    - settings: {patience: 0}
      replicates: 1
      method: {id: hash-sentences, arguments: {bits: $bits, pairs: $pairs, hashes: $hashes}}

views:
  - view: table
    name: hashing
    caption: The error of hashed inner products between feature vectors of length 1.
    by: [corpus, task, hash, buckets]
    columns: [metric, bias, bias_formula, sd, sd_formula, far_percent]
    show:
      - corpus
      - hash
      - buckets
      - {bias: "{bias:.4f}", "bias, formula": "{bias_formula:.4f}", sd: "{sd:.4f}", "sd, formula": "{sd_formula:.4f}"}
      - off by over 0.05 (%): far_percent
    compared: [bias, sd, far_percent]
  - view: curves
    name: hashing-{group}
    caption: "{corpus_title}: the error of hashed inner products between sentences' feature vectors, which have length 1. Marks are measured, and dotted lines are the formulas."
    x: buckets
    log: xy
    line: "{hash}"
    style: points
    shared: x
    panels:
      - {y: bias, layers: [{y: bias_formula, style: dotted, legend: formula}]}
      - {y: sd, y_label: standard deviation, layers: [{y: sd_formula, style: dotted, legend: formula}]}
      - {y: far_percent, y_label: off by over 0.05 (%), log: x}
