"""Attachment scores as in the CoNLL 2018 shared task: all words count, and subtypes do not."""

from typing import Any

import numpy as np

from mixtron.corpus.schemes import Spans
from mixtron.corpus.table import Column, Corpus
from mixtron.corpus.trees import NO_HEAD, has, heads_of
from mixtron.errors import InputError
from mixtron.evaluation.counts import agreement, percent, token_counts
from mixtron.evaluation.units import token_units


def attachment_counts(gold: Corpus, heads: np.ndarray) -> np.ndarray:
    """Count correct heads by sentence. Words whose gold head is unknown are not scored."""
    truth = heads_of(gold)
    return token_counts(truth == heads, gold.offsets, scored=truth != NO_HEAD)


def score_trees(gold: Corpus, predicted: Corpus) -> dict[str, Any]:
    """Compute UAS and LAS. LAS is None where either side has no labels."""
    truth = heads_of(gold)
    scored = truth != NO_HEAD
    if not scored.any():
        raise InputError("there are no gold heads to score against", gold.source)
    if not has(predicted, "head"):
        raise InputError("it has no predicted heads", predicted.source)
    attached, las = scored & (truth == heads_of(predicted)), None
    if has(gold, "deprel") and has(predicted, "deprel"):
        labelled = attached & agreement(universal_relations(gold), universal_relations(predicted))
        las = percent(labelled.sum(), scored.sum())
    return {"tokens": int(scored.sum()), "uas": percent(attached.sum(), scored.sum()), "las": las}


def head_units(gold: Corpus, parsed: Corpus) -> Spans:
    """Make a unit of each word that has a gold head. Its type names its head in `parsed`."""
    if not has(parsed, "head"):
        raise InputError("it has no heads", parsed.source)
    words, heads = gold.column("word").values(), heads_of(parsed).tolist()
    starts = np.repeat(gold.offsets[:-1], np.diff(gold.offsets)).tolist()
    named = [
        f"head {head}, {words[start + head - 1]}" if head > 0 else "root" if head == 0 else "none"
        for start, head in zip(starts, heads, strict=True)
    ]
    return token_units(Column.of(named), heads_of(gold) != NO_HEAD)


def counts_by_relation(gold: Corpus, predicted: Corpus) -> dict[str, np.ndarray]:
    """Count correct heads by sentence, among the words of each gold relation."""
    if not has(gold, "deprel"):
        return {}
    truth, relations = heads_of(gold), universal_relations(gold)
    correct, scored = truth == heads_of(predicted), truth != NO_HEAD
    return {
        name: token_counts(correct & own, gold.offsets, own)
        for code, name in enumerate(relations.types)
        for own in [scored & (relations.codes == code)]
    }


def universal_relations(corpus: Corpus) -> Column:
    """Give each word's relation without its subtype."""
    return corpus.column("deprel").renamed(lambda label: label.partition(":")[0])
