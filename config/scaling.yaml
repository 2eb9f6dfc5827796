# What more workers would buy. Add `--config ranks=2` to measure MPI's exchanges as well.
name: scaling
run: [scaling]

scaling:
  corpora: [conll2002-es]
  epochs: 600
