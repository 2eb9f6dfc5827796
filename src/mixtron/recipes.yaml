# Every default of a training. A recipe is a named set of settings, which `recipe: NAME` chooses.
# A setting that no recipe gives has its neutral value. Later parts win over earlier ones:
# `extends`, `settings`, `by_task`, `by_learner`, `with_shards`, and then what the user gives.

# What `mixtron train` trains. Dev chose these values.
best:
  settings: &stopping {epochs: 30, patience: 5}
  by_task:
    pos: {features: rich-pos, learner: ssvm, c: 0.1, epochs: 15}
    chunk: {features: rich-chunk, learner: ssvm, c: 0.3, scheme: iobes, legal: true}
    ner: {features: rich-ner, learner: ssvm, c: 0.1, scheme: iobes, legal: true, context_dropout: 0.5}
    parse: {features: rich-arcs, learner: ssvm, c: 0.03, order: 2, projective: true, hash_bits: 23, epochs: 10}
  by_learner:
    ssvm: {delay: auto}  # which lets threads share an epoch
    <<: &learners
      mira: {c: 0.01}
      logistic: {order: 1}
      maxent: {order: 2, epochs: 300, score_every: 10}  # an iteration achieves less than an epoch
      crf: {order: 1, cutoff: 1, epochs: 300, score_every: 10}
  # The mixing that comes nearest to serial training. It also multiplies the SVM's `c` by the
  # number of shards, up to 3.5.
  with_shards: {mixing: per-weight, rounds: 8}

# Where a sweep starts: the averaged perceptron on the papers' features, with legal decoding.
baseline:
  settings: *stopping
  by_task:
    pos: {features: ratnaparkhi}
    chunk: {features: collins-chunk, legal: true}
    ner: {features: ner, legal: true}
    parse: {features: arcs, hash_bits: 23}
  by_learner: *learners

# The papers' recipes extend neither of those, so a better default changes no reproduction.
collins:
  settings: {order: 2, scheme: iob2, epochs: 40, shuffle: false}
  by_task: &papers
    pos: {features: ratnaparkhi}
    chunk: {features: collins-chunk}
    ner: {features: ner}
    parse: {features: arcs, hash_bits: 22, projective: true}

mcdonald:
  settings:
    scheme: iob2
    epochs: 400
    shuffle: false
    final_weights: true
    tolerance: 0.25  # the paper gives no figure for its stopping rule
    steady_epochs: 3
  by_task: *papers

# Under `protocol: fixed`, no threshold decides how long a system trains. The study sets the epochs.
mcdonald-fixed:
  extends: mcdonald
  settings: {final_weights: false, tolerance: 0}

# The papers under `protocol: ours`, which is how one would train a model for use.
collins-ours:
  extends: collins
  settings: {shuffle: true}

mcdonald-ours:
  extends: mcdonald
  settings: {shuffle: true, final_weights: false, tolerance: 0.5, steady_epochs: 0}

# For records such as addresses. Dev sets of a few records would choose an epoch by chance.
fields:
  extends: baseline
  settings: {final_weights: true, score_every: 100}
  by_task:
    ner: {features: fields}
  by_learner:
    perceptron: {epochs: 20}
    crf: {cutoff: 0, epochs: 60, score_every: 100}

# The first systems whose n-best lists are reranked. The studies that use one share its jackknife.
listing:
  extends: baseline
  settings: {patience: 0}
  by_task:
    ner: {learner: maxent, scheme: iob2}
    parse: {epochs: 5, hash_bits: 22}
  by_learner:
    maxent: {order: 1, epochs: 100}

# What `mixtron.sklearn.CRF` starts from, which has CRFsuite's defaults.
sklearn:
  settings: {epochs: 100, final_weights: true}
  by_learner:
    crf: {cutoff: 1, variance: 0.5, epochs: 100000}
    mira: {c: 1.0}
  with_shards: {mixing: per-weight, rounds: 8}

# The rest are the taggers that a model trains for its own use.

# It tags bare words for a model that reads POS tags, under `--pos-tagger auto`.
pos-tagger:
  extends: best
  settings: {epochs: 5, delay: 0}

# It does so for the models that the pipeline keeps.
small-pos-tagger:
  extends: baseline
  settings: {epochs: 5}

# It tags a parser's input, under `tags: predicted`.
jackknife-tagger:
  settings: {features: ratnaparkhi, epochs: 8}

# It labels a parser's arcs, as a multiclass perceptron.
arc-labeller:
  settings: {features: arc-labels, order: 0, epochs: 8}

# It cuts an unspaced script into words. The values were chosen on Chinese, Japanese and Thai.
segmenter:
  extends: best
  settings: {features: characters, epochs: 15, c: 0.1, delay: 0}
  by_learner:
    mira: {c: 0.01}  # which goes on from a segmenter, under `--init`
