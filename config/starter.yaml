# A mixtron config. Run it with:  mixtron reproduce --configfile THIS_FILE
# As it stands it sweeps over generated toy text. Results go to results/NAME/, and NAME is this
# file's unless you set `name`.

# Your own corpora. Paths are relative to this file. With no dev or test file, a tenth of
# train is drawn for each, in whole documents or long stretches.
corpora:
  # mine:
  #   task: ner             # pos, chunk, ner or parse
  #   train: train.conll    # one token on each line: the word first, the label last; or CoNLL-U
  #   dev: dev.conll
  #   test: test.conll
  #   encoding: utf-8

# Your sweeps, and any built-in studies, such as collins2002, mcdonald2010 and best. They run on your
# corpora, if you list any.
run: [ablation]

seeds: [1, 2]  # scores are means over these

sweeps:
  ablation:
    corpora: [demo-ner]  # delete this line to sweep over your own
    base: {learner: perceptron}  # what the others are compared with; {recipe: best} is train's
    leave_one_out: true  # drop each group of features in turn
    variants:  # named changes to the base
      structured SVM: {learner: ssvm}
    claims:  # each gets a verdict, pooled over the corpora
      svm-wins: {a: structured SVM, b: base, expect: better}
    # grid: {order: [1, 2]}  # every combination of these values
    # grid: {fraction: [0.1, 0.3, 1]}  # or shares of the training data, for a learning curve
