# The perceptron's mistakes beside their bounds, and the counter-example to one-shot mixing, on generated data.
title: The theorems
options:
  examples: {default: 1000, minimum: 10, maximum: 20000, description: Each generated problem has so many.}
  shard_counts: {default: [2, 5, 10, 20, 50, 100], minimum: 2, fewest: 0, description: Counts above `examples` are left out.}

arms:
  generated:
    - method: {id: count-mistakes, arguments: &problems {examples: $examples, shard_counts: $shard_counts, seed: $first_seed}}
    - method: {id: beyond-theorem-3, arguments: *problems}
tidy: mixtron.studies.theorems:tidy

views:
  - view: table
    name: theorems
    caption: Mistakes on generated separable data, until an epoch has none.
    where: {source: count-mistakes, metric: mistakes}
    by: [perceptron, shards, mixing]
    columns: [metric, weighted_mistakes, mistake_bound, mistakes, epochs_run, margin, radius, holds]
    show:
      - perceptron
      - shards
      - mixing: rule
      - margin
      - radius
      - epochs_run
      - mistakes
      - {weighted: "{weighted_mistakes:.1f}", bound: "{mistake_bound:.1f}", holds: "{holds:yes/NO}"}
    notes: ["The bound, (radius / margin)², is on mistakes weighted by their shard's share in the mix."]
    compared: [weighted_mistakes]
  - view: table
    name: theorems-counter-example
    caption: McDonald, Hall and Mann's four separable examples in two shards, trained to the end.
    where: {source: count-mistakes, metric: wrong}
    by: [system]
    columns: [metric, epochs_run, wrong, examples]
    show: [system, epochs_run, &wrong {wrong afterwards: wrong, of: examples}]
    compared: [wrong]
  - view: table
    name: theorems-other-schedules
    caption: Per-weight mixing and minibatches on the same four examples and generated data.
    where: {source: beyond-theorem-3}
    by: [problem, system, mixing, shards]
    columns: [metric, epochs_run, mistakes, wrong, examples]
    show: [problem, system, {mixing: rule}, shards, epochs_run, mistakes, *wrong]
    notes: ["Theorem 3 covers neither. These are observations, and prove no bound."]
    compared: [wrong]
  - view: curves
    name: theorems-{group}
    heading: &title The structured perceptron under iterative mixing, on generated separable data
    caption: *title
    where: {perceptron: structured}
    x: shards
    log: xy
    line: "{mixing} mixing"
    panels:
      - {y: weighted_mistakes, layers: [{y: mistake_bound, line: the bound, style: level}]}
      - {y: mistakes, y_label: all mistakes}
      - {y: epochs_run, y_label: epochs}
