# Cutting records into fields (Borkar et al. 2001): the HMM against the perceptron and the CRF.
title: Field segmentation
usual_corpora: [us-addresses, us-addresses-joined, cora]
options:
  fractions: {default: [0.02, 0.1, 0.3, 1.0], maximum: 1, ascending: true, description: These shares of the training records make the curve.}
  folds: {type: folds, default: 10, description: A corpus that has no test set is cross-validated in so many folds.}

folds_without_test: $folds
arms:
  ner:
    - settings: {recipe: fields}
      grid:
        method: {HMM: {learner: hmm}, perceptron: {}, CRF: {learner: crf}}
        fraction: $fractions

published:
  - {corpus: cora, method: CRF, fraction: 1, paper_test: 95.0}  # Councill, Giles and Kan 2008
tidy: mixtron.studies.fields:tidy

views:
  - view: table
    name: fields
    caption: "Cutting records into fields: test scores by the number of training records."
    by: [corpus, task, method, fraction]
    columns: [metric, dev, test, dev_sd, test_sd, seed_count, records, token, token_sd, record, record_sd, paper_test]
    show:
      - corpus
      - method
      - records
      - {tokens right (%): token, field F: test, records right (%): record, published: "{paper_test:.0f}"}
    scores: [token, test, record]
    compared: [dev, test, token, record]
    notes:
      - "{paper_test:-}Published: ParsCit's CRF, ten-fold, as a micro-averaged F over the fields. It has other features, among them lists of names, places and publishers."
  - view: curves
    name: fields-{group}
    caption: "{corpus_title}: test scores by the number of training records. Bars are standard deviations over replicates."
    x: records
    x_label: training records
    log: x
    line: "{method}"
    shared: x
    panels:
      - {y: token, y_label: tokens right (%)}
      - {y: test, y_label: field F}
      - {y: record, y_label: records right (%)}
