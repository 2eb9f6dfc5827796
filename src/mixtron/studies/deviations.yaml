# What each of our departures from the papers' protocols changes, alone and all together.
title: Deviations from the protocols
usual_corpora: [conll2000-np, conll2002-es]
options:
  shards: {default: 10, minimum: 2, description: The sharded systems have so many shards.}
  epochs: {type: integer, description: This caps the epochs on NER; by default the recipe does.}
  threshold: {type: number, description: This is the `tolerance` of the paper's stopping rule.}
  tolerance: {default: 0.5, minimum: 0, description: This is the `tolerance` of our stopping rule.}
  collins_epochs: {type: integer, description: Collins's perceptron makes so many passes.}

arms:
  tagging:
    - settings: {recipe: collins, epochs: $collins_epochs}
      grid:
        system: [serial]
        deviation: {as published: {}, shuffled: &shuffled {shuffle: true}}
        weights: [last, averaged]
  ner:
    - settings: {recipe: mcdonald, epochs: $epochs, tolerance: $threshold}
      grid:
        system:
          serial: {}
          subsample: {system: subsample, shards: $shards}
          mix: {system: mix, shards: $shards}
          iterative: {shards: $shards}
        deviation:
          as published: {}
          shuffled: *shuffled
          contiguous shards: {assignment: contiguous}
          our stopping rule: &stopping {tolerance: $tolerance, steady_epochs: 0}
          dev chooses the epoch: &dev {final_weights: false}
          all but contiguous: {<<: [*shuffled, *stopping, *dev]}
        weights: [last, averaged]

differences:
  - {against: {deviation: as published}, within: [system, weights], on: dev, zero_for_base: true}

views:
  - view: table
    name: deviations
    caption: Dev scores under each paper's protocol, and how each deviation changes them.
    by: [corpus, task, system, deviation, weights]
    columns: [metric, dev, test, dev_sd, test_sd, seed_count, difference, low, high, epochs_run]
    across: deviation
    show:
      - corpus
      - metric: metric_title
      - system
      - weights
      - {as published: "{dev:.2f}", on test: "{test:.2f}", "{deviation}": "{difference:+.2f}{differs:*}"}
    scores: []
    notes: ["{differs:*} The 95% interval of the change excludes zero."]
