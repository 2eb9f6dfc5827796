# Delayed updates on real threads, and what delay does to regret under two orders of the examples
# (Langford, Smola and Zinkevich 2009).
title: Pipelined updates
usual_corpora: [conll2000-chunk]
options:
  threads: {default: 2, minimum: 2, maximum: 256, description: So many threads are compared with one.}
  delays: {default: [10, 100, 1000], maximum: 100000, description: "The threads are timed at these delays, in sentences."}
  epochs: {default: 3, description: Each timing makes so many passes.}
  regret_delays: {default: [4, 16, 64, 256, 1024], maximum: 100000, fewest: 2, ascending: true, description: "Regret is measured at these delays, in examples."}
  steps: {default: 1048576, description: The generated stream has so many. The theorem is for at least the delay's square.}

arms:
  generated:
    - method: {id: regret-by-delay, arguments: {delays: $regret_delays, steps: $steps}}
  tagging:
    - settings: {patience: 0}
      replicates: 1
      method: {id: time-threads, arguments: {threads: $threads, delays: $delays, epochs: $epochs}}

views:
  - view: table
    name: pipelining
    caption: Measured time to train a perceptron with delayed updates, by threads.
    where: {source: time-threads}
    by: [corpus, features, delay]
    columns: [metric, templates, threads, serial_seconds, seconds, speedup, same_weights]
    show:
      - corpus
      - features
      - templates
      - delay
      - threads
      - {one thread (s): "{serial_seconds:.3f}", pipeline (s): "{seconds:.3f}", speed-up: speedup}
      - same weights: "{same_weights:yes/NO}"
    notes: [A delay is in sentences.]
    compared: []
  - view: table
    name: pipelining-regret
    caption: Regret of logistic regression on generated examples, with the theorem's step size.
    where: {source: regret-by-delay}
    rows: mixtron.studies.delays:with_growth
    by: [stream, delay]
    columns: [metric, steps, regret, regret_sd, regret_over_root, guarantee]
    show:
      - stream
      - delay
      - steps
      - {regret: "{regret:.0f} ± {regret_sd:.0f}", over sqrt(delay x steps): "{regret_over_root:.3f}", guarantee: "{guarantee:.0f}"}
    notes: ["With {stream}, regret grows as the delay to the power {power:.2f}."]
    compared: [regret]
  - view: curves
    name: pipelining-regret
    heading: Regret by delay, on generated examples
    caption: Regret by delay, on generated examples, with the theorem's step size.
    where: {source: regret-by-delay}
    x: delay
    y: regret
    log: xy
    line: "{stream}"
    layers: [{y: guarantee, line: the theorem's guarantee, style: dotted}]
