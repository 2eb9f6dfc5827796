# What releases promise to keep. Tables may have further columns.
python_names:
  SNAKEFILE: ''
  Corpus: ''
  InputError: ''
  Model: ''
  load: path
  predict: model data
  read: path labelled options
  save: model path
  score: gold predicted task strict
  train: data task dev init threads settings
  Model.task: ''
  Model.settings: ''
  Model.labels: ''
  Model.predict: self sentences
  Model.predict_nbest: self sentences k
  Model.predict_confidence: self sentences
  Model.save: self path
  Corpus.tokens: ''
  Corpus.words: ''
  Corpus.labels: ''
command_line:
  train: corpus --output -o --task --dev --features --template --learner --order --epochs --shards
    --threads --mpi --seed --init --set --encoding --word-column --label-column --pos-column --separator
    --comments --no-comments --skip-lines
  predict: model file --nbest --confidence --encoding --word-column --label-column --pos-column --separator
    --comments --no-comments --skip-lines
  score: gold --task predicted --strict --json --encoding --word-column --label-column --separator
    --comments --no-comments --skip-lines
  inspect: path --top --json --encoding --word-column --label-column --pos-column --separator --comments
    --no-comments --skip-lines
  init: path
  reproduce: ''
config_keys:
  Config: name run seeds corpora skip_missing collins2002 mcdonald2010 best scaling voting kernels
    logistic reranking delay skipchain theorems sweeps threads ranks mpi_launcher pack_minutes
  Best: corpora candidates
  Collins: corpora epochs gis_iterations lbfgs_iterations variances
  Delay: corpora delays shards epochs bound
  Kernels: corpora tokens epochs degrees widths
  Logistic: corpora hash_bits epochs
  McDonald: corpora epochs tolerance shards shard_counts parsing_orders parsing_epochs parsing_seeds
    parsing_tags
  OwnCorpus: encoding word_column label_column pos_column separator comments skip_lines task train
    dev test split_seed types features
  Reranking: corpora candidates cutoff scales epochs
  Scaling: corpora epochs tolerance shard_counts shortfall latency_microseconds gigabytes_per_second
  SkipChain: corpora window seconds seeds epochs
  Sweep: corpora base grid variants leave_one_out add_one_in core sizes exclude seeds
  Theorems: examples shard_counts
  Voting: corpora epochs
neutral_settings:
  features: words
  without: []
  cutoff: 0
  hash_bits: 0
  order: 1
  scheme: input
  legal: false
  projective: false
  tags: gold
  learner: perceptron
  weights: averaged
  optimizer: lbfgs
  variance: 16.0
  c: 0.1
  rate: 0.1
  bound: 0.0
  system: serial
  shards: 1
  mixing: uniform
  assignment: random
  rounds: 1
  delay: 0
  epochs: 20
  patience: 0
  tolerance: 0.0
  score_every: 1
  fraction: 1.0
  refit: false
  seed: 1
choices:
  learners: perceptron mira ssvm logistic maxent crf hmm
  presets: arc-labels arcs collins-chunk hmm ner ratnaparkhi rich-arcs rich-chunk rich-ner rich-pos
    words
  corpora: wsj-pos conll2000-chunk conll2000-np conll2002-es conll2002-nl ewt-upos ewt-xpos cltt-xpos
    wnut17 wsj-parse ewt-parse cltt-parse pdt-parse conll2003 ptb-pos rm-np demo-pos demo-chunk demo-ner
    demo-parse
tables:
  collins2002: corpus task method metric dev test dev_sd test_sd iterations paper_dev paper_test
  mcdonald2010: corpus task order system shards mixing weights metric dev test dev_sd test_sd epochs
    converged paper_dev paper_test
  mcdonald2010-times: corpus order system shards mixing target epochs measured_seconds
    measured_speedup modelled_seconds modelled_speedup
  claims: paper claim corpus verdict difference low high
  runs: corpus task features learner seed weights metric dev test chosen_epoch converged folder
  groups: corpus task variant metric dev test dev_sd test_sd chosen_epoch  # any sweep
  groups-differences: corpus task variant metric difference low high dev_difference dev_low dev_high
  best: corpus task order settings metric dev test dev_sd test_sd paper_test
  voting: corpus task problem method metric test test_sd
  kernels: corpus task kernel weights metric dev test support tokens
  reranking: corpus task system candidates metric dev test difference low high
  delay: corpus task learner delay shards metric dev test difference low high
  delay-regret: corpus task loss delay steps online fixed regret
  skipchain: corpus task model metric dev test difference low high decodings expired
  theorems: perceptron shards mixing weighted bound mistakes epochs margin radius holds
  theorems-counter-example: system epochs wrong examples
