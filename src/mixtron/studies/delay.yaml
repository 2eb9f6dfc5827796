# Online learning with delayed updates (Langford, Smola and Zinkevich 2009): its scores beside
# iterative mixing's, and its regret.
title: Delayed updates
usual_corpora: [conll2000-np]
options:
  delays: {default: [10, 100, 1000], maximum: 1000000, fewest: 0, ascending: true, description: These delays are compared with none.}
  shards: {default: 10, minimum: 2, description: They are compared with iterative mixing of so many shards.}
  epochs: {default: 10, description: Each run makes so many passes; dev chooses among them.}
  bound: {default: 1.0, description: The weights whose regret is measured stay within this bound.}

arms:
  tagging:
    - settings: &scored {epochs: $epochs, patience: 0}
      grid:
        learner: &learners
          logistic: {learner: logistic, order: 0}
          perceptron: {}
          mira: {learner: mira}
          ssvm: {learner: ssvm}
        delay: [0, $delays]
    - {settings: *scored, grid: {learner: *learners, shards: [$shards]}}
    - settings: {patience: 0, hash_bits: 14}  # few enough that no fixed weights fit everything
      label: {metric: regret}
      replicates: 1
      method:
        id: measure-regret
        arguments: {delays: [0, $delays], bound: $bound, passes: 128}  # in search of the best fixed weights
        each: {loss: [logistic, structured hinge]}
tidy: mixtron.studies.delays:with_units

differences:
  - {against: {delay: 0, shards: 1}, within: [learner]}

views:
  - view: table
    name: delay
    caption: Delay against iterative mixing, and the change from serial on test.
    where: {source: training}
    by: [corpus, task, learner, delay, shards]
    columns: [metric, dev, test, dev_sd, test_sd, seed_count, difference, low, high, step, delay_tokens]
    show:
      - corpus
      - learner
      - &delay {delay: delay, step: step, in tokens: delay_tokens}
      - shards
      - metric
      - dev
      - test
      - {change: "{difference:+.2f}", 95% interval: "[{low:+.2f}, {high:+.2f}]"}
    notes:
      - &units "A delay counts steps: tokens for logistic regression, and otherwise sentences. Compare learners by the delay in tokens, which is given for sentences of mean length."
  - view: table
    name: delay-regret
    caption: "Regret after one pass: the online loss, less that of the best fixed weights."
    where: {source: measure-regret, is_last: true}
    by: [corpus, task, loss, delay]
    columns: [metric, steps, online, fixed, regret, regret_high, fixed_low, rate, guarantee, step, delay_tokens]
    show:
      - corpus
      - loss
      - *delay
      - steps
      - {rate: "{rate:.3g}", online: "{online:.0f}", best fixed: "[{fixed_low:.0f}, {fixed:.0f}]"}
      - {regret: "[{regret:.0f}, {regret_high:.0f}]", guarantee: "{guarantee:.0f}"}
    notes:
      - The best fixed loss lies between a dual bound and the loss of the best weights found. Step t has the size rate / sqrt(t), where the rate is the theorem's for the delay. The two losses are on different scales.
      - *units
    compared: [regret]
  - view: curves
    name: delay-regret-{group}
    caption: "{corpus_title}: regret in one pass, with the theorem's step size for each delay. Shading spans the regret's bounds, and dotted lines are the theorem's guarantees."
    where: {source: measure-regret}
    x: steps
    x_label: "{step}s"
    y: regret
    log: xy
    line: delay {delay:text}
    layers: [{style: band, up_to: regret_high}, {y: guarantee, style: dotted, legend: guarantee}]
    panels_by: loss
    title: "{loss}: delay in {step}s"
    height: 3.6
