"""`mixtron.sklearn.CRF` beside sklearn-crfsuite's, on CoNLL-2002 Spanish.

The features are those of that package's tutorial, with c1 = c2 = 0.1. Times include converting the
dicts. The objective is computed here, in float64, from each model's weights.
"""

from pathlib import Path
from typing import Any

import numpy as np
import sklearn_crfsuite
from corpora import splits_of
from scipy.special import logsumexp
from timing import heading, in_turn, row, timed, times

import mixtron
from mixtron.sklearn import CRF
from mixtron.sklearn.attributes import corpus_of

PENALTY = 0.1
ARGUMENTS: dict[str, Any] = {"c1": PENALTY, "c2": PENALTY, "all_possible_transitions": True}


def _token(words: list[str], tags: list[str], t: int) -> dict[str, Any]:
    word = words[t]
    found = {"bias": 1.0, "[-3:]": word[-3:], "[-2:]": word[-2:], "digits": word.isdigit()}
    for name, at in (("", t), ("-1:", t - 1), ("+1:", t + 1)):
        if not 0 <= at < len(words):
            found["BOS" if at < 0 else "EOS"] = True
            continue
        own = words[at]
        found |= {f"{name}lower": own.lower(), f"{name}title": own.istitle()}
        found |= {f"{name}upper": own.isupper(), f"{name}tag": tags[at]}
        found[f"{name}tag[:2]"] = tags[at][:2]
    return found


def _data(split: str) -> tuple[list[list[dict[str, Any]]], list[list[str]]]:
    corpus = splits_of("conll2002-es")[split]
    words, tags, labels = (corpus.by_sentence(corpus.column(c)) for c in ("word", "pos", "label"))
    pairs = zip(words, tags, strict=True)
    return [[_token(*own, t) for t in range(len(own[0]))] for own in pairs], labels


def _objective(model: Any, sentences: Any, labels: Any) -> float:
    corpus, classes, states = corpus_of(sentences, labels), model.classes_, model.state_features_
    by_name = np.array([[states.get((a, b), 0) for b in classes] for a in corpus.attributes.types])
    pairs = np.array(
        [[model.transition_features_.get((a, b), 0) for b in classes] for a in classes]
    )
    emit = np.zeros((corpus.tokens, len(classes)))
    np.add.at(emit, corpus.owners, by_name[corpus.attributes.codes] * corpus.values[:, None])
    gold, starts = corpus.column("label").codes_in(classes), corpus.offsets[:-1]
    is_pair = np.diff(corpus.sentence_numbers) == 0
    score = emit[range(len(gold)), gold].sum() + pairs[gold[:-1], gold[1:]][is_pair].sum()
    forward = emit[starts]
    for t in range(1, corpus.longest):
        on = np.diff(corpus.offsets) > t
        forward[on] = logsumexp(forward[on, :, None] + pairs, axis=1) + emit[starts[on] + t]
    weights = np.append(by_name, pairs)
    penalties = PENALTY * (np.abs(weights).sum() + np.square(weights).sum())
    return float(logsumexp(forward, axis=1).sum() - score + penalties)


def measure(scratch: Path, repeats: int) -> None:
    train, (dev, gold) = _data("train"), _data("dev")
    CRF(max_iterations=1, **ARGUMENTS).fit(dev[:9], gold[:9]).predict_marginals(dev[:9])
    models: list[Any] = [
        kind(max_iterations=100, **ARGUMENTS) for kind in (sklearn_crfsuite.CRF, CRF)
    ]
    heading("work", "sklearn-crfsuite", "mixtron", "speed-up")
    for name, work in {
        "fit (s)": lambda model: model.fit(*train),
        "predict on dev (s)": lambda model: model.predict(dev),
        "predict_single on each of dev (s)": lambda model: [*map(model.predict_single, dev)],
        "predict_marginals on dev (s)": lambda model: model.predict_marginals(dev),
    }.items():
        sides = (lambda own=own, work=work: timed(lambda: work(own))[:1] for own in models)
        (theirs,), (ours,) = in_turn(repeats, *sides)
        row(name, theirs, ours, times(theirs, ours))

    def quality(when: str) -> None:
        scores = (mixtron.score(gold, list(own.predict(dev)), task="ner")["f1"] for own in models)
        row(f"dev F {when}", *scores, "")
        row(f"objective {when}", *(_objective(own, *train) for own in models), "")

    quality("at 100 iterations")
    for own in models:
        own.set_params(max_iterations=None).fit(*train)
    quality("at convergence")
    row("iterations to it", *(len(own.training_log_.iterations) for own in models), "")
