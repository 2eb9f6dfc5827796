# The names that the manual shows. Removing one takes an upgrade step in CHANGELOG.md.
# The tables `groups` are those of any sweep, which also has a column for each axis of its grid.
python_names:
  SNAKEFILE: ''
  Corpus: ''
  InputError: ''
  Model: ''
  compare: gold a b task options
  list_errors: gold predicted task against context options
  load: path
  predict: model data pos_tagger
  read: path labelled options
  results: name table
  save: model path
  score: gold predicted task strict options
  train: data task dev init threads pos_tagger settings
  Model.task: ''
  Model.settings: ''
  Model.labels: ''
  Model.predict: self data pos_tagger known
  Model.predict_nbest: self data nbest pos_tagger known
  Model.predict_confidence: self data pos_tagger known
  Model.annotate: self text lines pos_tagger
  Model.save: self path
  Corpus.tokens: ''
  Corpus.words: ''
  Corpus.labels: ''
command_line:
  train: corpus --output -o --task --dev --features --template --learner --order --epochs --shards
    --threads --mpi --seed --init --pos-tagger --set --plugin --clusters --vectors --gazetteer
    --format --encoding --word-column --label-column --pos-column --xpos-column --head-column --deprel-column
    --sentence-column --separator --tag-separator --comments --no-comments --skip-lines --skip-malformed
    --label-names --label-cut --label-map
  keys: topics --plugin
  status: --configfile --json
  clean: --configfile --delete
  predict: model file --nbest --confidence --text --lines --to --each-sentence --keep-labels
    --pos-tagger --threads --plugin --format --encoding --word-column
    --label-column --pos-column --xpos-column --head-column --deprel-column --sentence-column --separator --tag-separator
    --comments --no-comments --skip-lines --skip-malformed --label-names --label-cut --label-map
  score: gold --task predicted --strict --json --plugin --format --encoding --word-column --label-column
    --pos-column --xpos-column --head-column --deprel-column --sentence-column --separator --tag-separator --comments
    --no-comments --skip-lines --skip-malformed --label-names --label-cut --label-map
  compare: gold first --task second --json --plugin --format --encoding --word-column --label-column
    --pos-column --xpos-column --head-column --deprel-column --sentence-column --separator --tag-separator --comments
    --no-comments --skip-lines --skip-malformed --label-names --label-cut --label-map
  errors: gold --task predicted --against --context --json --plugin --format --encoding --word-column
    --label-column --pos-column --xpos-column --head-column --deprel-column --sentence-column --separator --tag-separator
    --comments --no-comments --skip-lines --skip-malformed --label-names --label-cut --label-map
  inspect: path --top --json --plugin --format --encoding --word-column --label-column --pos-column --xpos-column
    --head-column --deprel-column --sentence-column --separator --tag-separator --comments --no-comments
    --skip-lines --skip-malformed --label-names --label-cut --label-map
  init: path --sample
  reproduce: ''
config_keys:
  top: averaging best collins2002 delay deviations fields fragments hashing kernels logistic mcdonald2010
    optimum pipelining reranking scaling skipchain theorems voting name run seeds corpora skip_missing
    sweeps threads ranks mpi_launcher pack_minutes plugins keep_models
  corpora: format encoding word_column label_column pos_column head_column deprel_column sentence_column
    separator tag_separator comments skip_lines skip_malformed label_names label_cut label_map
    task train dev test split_seed types features tests dataset
  sweeps: corpora base grid variants leave_one_out add_one_in core exclude seeds folds search
    trials search_seed
  averaging: corpora hash_bits sentences
  best: corpora candidates outside
  collins2002: corpora protocol seeds folds fraction by_corpus epochs gis_iterations lbfgs_iterations
    variances patience prior_cutoff
  delay: corpora delays shards epochs bound
  deviations: corpora epochs tolerance shards threshold seeds collins_epochs
  fields: corpora fractions folds
  fragments: corpora nbest sentences decay scales
  hashing: corpora bits pairs hashes
  kernels: corpora tokens epochs degrees widths
  logistic: corpora hash_bits epochs
  mcdonald2010: corpora protocol seeds folds fraction by_corpus epochs tolerance shards threshold
    shard_counts sweep_replicates parsing_shard_counts parsing_orders parsing_epochs parsing_seeds
    parsing_tags
  optimum: corpora sentences c epochs
  pipelining: corpora threads delays epochs regret_delays steps
  reranking: corpora nbest min_sentences scales epochs rounds
  scaling: corpora epochs tolerance schedules shard_counts smallest_batch shortfall latency_microseconds
    gigabytes_per_second
  skipchain: corpora window seconds seeds epochs
  theorems: examples shard_counts
  voting: corpora epochs
neutral_settings:
  features: words
  without: []
  cutoff: 0
  hash_bits: 0
  context_dropout: 0.0
  order: 1
  clusters: []
  vectors: []
  gazetteer: []
  induce: []
  classes:
  - 100
  - 300
  - 1000
  - 3000
  scheme: input
  legal: false
  outside_bias: 0.0
  projective: false
  tags: gold
  learner: perceptron
  weights: averaged
  optimizer: lbfgs
  variance: 16.0
  l1: 0.0
  c: 0.1
  rate: 0.1
  bound: 0.0
  system: serial
  shards: 1
  mixing: uniform
  assignment: random
  rounds: 1
  mix_every: 1
  delay: 0
  shuffle: true
  permutation: 0
  epochs: 20
  patience: 0
  tolerance: 0.0
  score_every: 1
  fraction: 1.0
  refit: false
  seed: 1
  steady_epochs: 0
  final_weights: false
choices:
  learners: perceptron mira ssvm logistic maxent crf hmm
  presets: arc-labels arcs characters collins-chunk fields hmm ner ratnaparkhi rich-arcs rich-chunk rich-ner
    rich-pos words
  corpora: wsj-pos conll2000-chunk conll2000-np conll2002-es conll2002-nl ewt-upos ewt-xpos cltt-xpos
    cltt-upos wnut17 nerkor-ner nerkor-xpos nerkor-upos brown-pos cora us-addresses us-addresses-joined
    wsj-parse ewt-parse cltt-parse pdt-parse conll2003 ptb-pos rm-np demo-pos demo-chunk demo-ner
    demo-parse
  scheme: input io iob1 iob2 iobes bilou
  tags: gold predicted
  weights: averaged last
  optimizer: lbfgs gis
  system: serial subsample mix iterative minibatch
  mixing: uniform error per-weight
  assignment: random contiguous
environment: MIXTRON_CACHE MIXTRON_CHECKPOINT_SECONDS MIXTRON_DATA MIXTRON_ENV MIXTRON_SOURCES
json_keys:
  score spans: tokens accuracy precision recall f1 correct found gold types confusions errors
  score tags: tokens accuracy precision recall f1 correct found gold types confusions
  score trees: tokens uas las
  inspect a corpus: kind format separator columns word_column pos_column label_column skipped_lines
    encoding header names comments quoted sentence_ids blank_lines_split first_id_splits variable_width
    documents sentences tokens word_types longest_sentence labels scheme spans oddities
  inspect a tagger: kind task epoch dev_score settings labels scheme output_scheme templates predicates
    hashing weights weights_sha256 features
  inspect a parser: kind task epoch dev_score settings labels templates weights weights_sha256
    features
tables:
  claims: paper claim corpus task verdict difference low high effect effect_low effect_high order measure
    text corpus_status origin same_text_as paper_difference dev_difference dev_low dev_high
    test_difference test_low test_high
  collins2002: corpus task method metric dev test dev_sd test_sd seed_count iterations paper_dev
    paper_test paper_iterations test_unknown_accuracy variance corpus_status test_precision test_recall
  groups-differences: corpus task variant metric difference low high dev_difference dev_low dev_high
    variant_difference variant_low variant_high p_holm
  groups: corpus task variant metric dev test dev_sd test_sd seed_count test_las chosen_epoch
    colliding_percent chosen_at_cap converged
  mcdonald2010-times: corpus order system shards mixing target epochs_to_target measured_seconds
    measured_speedup modelled_seconds modelled_speedup workers_measured weights
  mcdonald2010: corpus task order system shards mixing weights metric dev test dev_sd test_sd
    seed_count epochs converged paper_dev paper_test test_las tags chosen_epoch corpus_status
    dev_precision dev_recall test_precision test_recall
  runs: corpus task features without cutoff hash_bits order scheme legal projective tags learner
    weights optimizer variance c rate bound system shards mixing assignment rounds delay epochs
    patience tolerance score_every fraction refit seed metric chosen_epoch dev test test_accuracy
    test_precision test_recall test_unknown_accuracy test_las colliding_percent epochs_run converged
    folder fold shuffle permutation steady_epochs final_weights clusters vectors gazetteer induce
    classes outside_bias context_dropout
  scaling-measured: corpus ranks threads compute_cpu_ms mixing_ms exchange_ms wall_ms bytes modelled_ms
  scaling: corpus shards target epochs_run epochs_to_target compute_seconds mixing_seconds exchange_seconds
    modelled_seconds modelled_speedup system mixing weights metric dev received_bytes
  theorems-other-schedules: problem system mixing shards metric epochs_run mistakes wrong examples
  theorems-counter-example: system metric epochs_run wrong examples
  theorems: perceptron shards mixing metric weighted_mistakes mistake_bound mistakes epochs_run
    margin radius holds
  best: corpus task order settings metric dev test dev_sd test_sd test_las seed_count paper_test
    paper_source outside_resources
  delay-regret: corpus task loss delay metric steps online fixed regret regret_high fixed_low
    rate guarantee step delay_tokens
  delay: corpus task learner delay shards metric dev test dev_sd test_sd seed_count difference
    low high step delay_tokens
  kernels: corpus task kernel weights metric dev test support tokens degree
  reranking: corpus task method nbest metric dev dev_sd test test_sd difference low high scale
    train boundary_test boundary_difference boundary_low boundary_high
  skipchain: corpus task method metric dev dev_sd test test_sd difference low high test_links
    decodings expired
  voting: corpus task problem method metric test test_sd first_epoch first_epoch_sd
  verdicts: paper claim origin task verdict corpora languages difference low high effect effect_low
    effect_high prediction_low prediction_high with_sign texts between_sd unreached unit
    paper_difference measure text corpus_names
  averaging: corpus task way weights metric milliseconds megabytes largest_difference
  deviations: corpus task system deviation weights metric dev test dev_sd test_sd seed_count difference
    low high epochs_run
  fields: corpus task method fraction metric dev test dev_sd test_sd seed_count records token
    token_sd record record_sd paper_test
  fragments: corpus task method metric dev dev_sd test test_sd difference low high scale support
  hashing: corpus task hash buckets metric bias bias_formula sd sd_formula far_percent
  optimum: corpus task weights epoch metric objective above_percent optimum_low optimum_high planes
  pipelining-regret: stream delay metric steps regret regret_sd regret_over_root guarantee
  pipelining: corpus features delay metric templates threads serial_seconds seconds speedup same_weights
  reranking-headroom: corpus task text metric entities missed within_reach type_only mended broken
