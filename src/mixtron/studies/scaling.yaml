# What more workers would buy: runs with many logical shards, and a timing of the workers at hand.
title: Scaling
usual_corpora: [conll2002-es]
options:
  epochs: {type: integer, description: This caps the epochs; by default the recipe does.}
  tolerance: {type: number, minimum: 0, description: This is the `tolerance` of the stopping rule; by default the recipe's.}
  schedules: {default: &all [uniform, error, per-weight, minibatch], choices: *all, description: "These are iterative mixing by one of its three rules, and minibatches."}
  shard_counts: {default: [2, 5, 10, 25, 50, 100, 250, 500, 1000], minimum: 2, ascending: true, description: Each shard has one modelled worker.}
  smallest_batch: {default: 2, description: "Minibatches are left out at fewer shards. Tiny ones are slow, for their many rounds."}
  shortfall: {default: 2.0, description: "The score to reach is the serial learner's best on dev, less this many points."}
  latency_microseconds: {default: 20.0, description: The modelled network has this latency.}
  gigabytes_per_second: {default: 1.25, description: The modelled network has this bandwidth.}

arms: {any: mixtron.studies.scaling:arms}
tidy: mixtron.studies.scaling:tidy

views:
  - view: table
    name: scaling
    caption: The cost of nearing the serial learner's dev score, with a worker for each shard.
    by: [corpus, system, shards, mixing, weights]
    columns: [metric, dev, target, epochs_run, epochs_to_target, compute_seconds, mixing_seconds, exchange_seconds,
      modelled_seconds, modelled_speedup, received_bytes]
    show_where: {weights: averaged}
    show:
      - corpus
      - schedule
      - shards
      - dev
      - target
      - epochs_run
      - {epochs to target: "{epochs_to_target:.0f}", MB received: "{megabytes:.1f}"}
      - {modelled seconds: "{modelled_seconds:.3f}", modelled speed-up: modelled_speedup}
    notes:
      - >-
        Times are modelled from counted work, over an assumed network of $latency_microseconds
        microseconds and $gigabytes_per_second GB/s. Scores and costs are means over the seeds. A blank
        was not reached, or is of a run whose work was not counted. The .tsv has the last weights too.
      - "{corpus}: {knees}"
  - view: table
    name: scaling-measured
    caption: Means per round of iterative mixing on the workers at hand, measured and modelled.
    rows: mixtron.studies.scaling:measured
    by: [corpus, ranks, threads]
    columns: [compute_cpu_ms, mixing_ms, exchange_ms, wall_ms, bytes, modelled_ms]
    compared: []
  - view: curves
    name: scaling-{group}
    heading: "{corpus_title}: the cost of reaching dev {metric_title} {target:.1f} with averaged weights"
    caption: "{corpus_title}: {knees}"
    where: {weights: averaged}
    only: {system: [iterative, minibatch]}
    x: shards
    x_label: shards, each with a worker
    log: xy
    line: "{schedule}"
    shared: x
    panels:
      - y: epochs_to_target
        layers:
          - &serial {only: {system: serial}, style: level}
          - {only: {reached: false}, y: epochs_run, style: points, legend: "stopped here, short of the score"}
      - {y: megabytes, y_label: MB that a worker receives}
      - {y: modelled_speedup, y_label: modelled speed-up over serial, layers: [*serial]}
