"""A trained sequence labeller."""

from dataclasses import replace
from typing import Any

import numpy as np

from mixtron.config.limits import MAX_LABELS, MAX_NBEST
from mixtron.corpus.schemes import Spans, convert, spans_of
from mixtron.corpus.table import Column, Corpus
from mixtron.corpus.trees import UNKNOWN
from mixtron.errors import InputError
from mixtron.features.extractor import KINDS, Extractor
from mixtron.features.keys import ABSENT
from mixtron.features.known import known_values
from mixtron.features.templates import TemplateSet
from mixtron.storage.archive import Arrays
from mixtron.structures.chain_rows import (
    ChainRows,
    locate,
    row_at,
    shape_of,
)
from mixtron.structures.weights import Weights, nonzero, packed, unpacked, weights_from
from mixtron.tasks.model import LARGEST_WEIGHT, Candidates, Confident, ModelCard, TrainedModel
from mixtron.tasks.tagging.confidence import confidences
from mixtron.tasks.tagging.decoding import Decoder
from mixtron.tasks.tagging.design import TaggerDesign
from mixtron.tasks.tagging.inputs import tagging_with_tags
from mixtron.tasks.tagging.inspection import summary_of
from mixtron.tasks.tagging.labelling import Labelling


def _split(by_row: np.ndarray, rows: ChainRows) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Split an array into the transitions' rows, and the nodes' and edges' as [predicate, row]."""
    fixed, nodes, edges = np.split(by_row, [rows.nodes, rows.edges])
    return fixed, nodes[:, None], edges.reshape(-1, rows.labels + 1)


class Tagger(TrainedModel):
    """A chain's weights, with the features and labels that they belong to."""

    def __init__(self, design: TaggerDesign, weights: Weights) -> None:
        self.card, self.design, self.weights = design.card, design, weights
        self._decoder = Decoder(weights)
        self._known: dict[str, frozenset[str]] = {}

    @property
    def labels(self) -> list[str]:
        return list(self.design.labelling.labels)

    @property
    def output_labels(self) -> list[str]:
        return self.design.labelling.written_labels

    @property
    def input_columns(self) -> list[str]:
        return sorted(set(self.design.roles.values()))

    @property
    def tag_columns(self) -> list[str]:
        """Its columns of tags, less any that held only `_` in training."""
        return [name for name in super().tag_columns if self.known(name) != {UNKNOWN}]

    def known(self, column: str) -> frozenset[str]:
        if column not in self._known:
            names = [name for name, role in self.design.roles.items() if role == column]
            self._known[column] = known_values(self.design.extractor, names)
        return self._known[column]

    def predict(self, corpus: Corpus) -> list[list[str]]:
        return corpus.by_sentence(self.label(corpus))

    def predicted_columns(self, corpus: Corpus) -> dict[str, Column]:
        return {"label": self.label(corpus)}

    def columns_and_spans(self, corpus: Corpus) -> tuple[dict[str, Column], Spans | None]:
        labelling, offsets = self.design.labelling, corpus.offsets
        codes, spans = self._decoder.predict(tagging_with_tags(self, corpus)), None
        if scheme := labelling.output_scheme:
            spans = spans_of(convert(Column(labelling.labels, codes), offsets, scheme), offsets)
        return {"label": labelling.written(codes, offsets)}, spans

    def label(self, corpus: Corpus) -> Column:
        """Predict every token's label, in the scheme of the training data."""
        if not corpus.tokens:
            return Column.of([])
        codes = self._decoder.predict(tagging_with_tags(self, corpus))
        return self.design.labelling.written(codes, corpus.offsets)

    def predict_nbest(self, corpus: Corpus, nbest: int) -> list[Candidates]:
        def written(path: list[int]) -> list[str]:
            codes, offsets = np.array(path, np.int32), np.array([0, len(path)])
            return self.design.labelling.written(codes, offsets).values()

        if not 1 <= nbest <= MAX_NBEST:
            raise InputError(f"the n-best size must be from 1 to {MAX_NBEST:,}, not {nbest}")
        if not corpus.tokens:
            return [[([], 0.0)] for _ in range(len(corpus))]
        lists = tagging_with_tags(self, corpus).predict_k_best(self.weights, nbest)
        return [[(written(path), score) for path, score in candidates] for candidates in lists]

    def predict_confidence(self, corpus: Corpus) -> list[list[Confident]]:
        if self.card.settings.learner_entry.normalised != "globally":
            return super().predict_confidence(corpus)
        if not corpus.tokens:
            return [[] for _ in range(len(corpus))]
        tagging, labelling = tagging_with_tags(self, corpus), self.design.labelling
        paths = np.split(tagging.predict(self.weights), corpus.offsets[1:-1])
        marginals = tagging.pair_marginals(self.weights)
        return [confidences(labelling, *pair) for pair in zip(paths, marginals, strict=True)]

    @property
    def templates(self) -> TemplateSet:
        return self.design.extractor.templates

    @property
    def reach(self) -> int:
        return self.design.extractor.reach + self.pos_taggers.reach

    @property
    def colliding_percent(self) -> float | None:
        return (self.design.extractor.collisions or {}).get("colliding_percent")

    def weights_in(self, wider: TaggerDesign) -> Weights:
        """Lay its weights out for a design that has its labels and predicates, and more."""
        updates = nonzero(self.weights)
        places = locate(self.design.rows, updates["row"])
        history = places[2:]
        history[history == len(self.labels)] = wider.rows.labels
        updates["row"] = row_at(wider.rows, places)
        return weights_from(updates, shape_of(wider.rows))

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        """Return its header and arrays, with only the predicates that have a weight."""
        design, rows = self.design, self.design.rows
        weights = packed(nonzero(self.weights), shape_of(rows))
        fixed, *by_predicate = _split(weights["counts"], rows)
        kept, counts = {}, [fixed]
        for kind, own in zip(KINDS, by_predicate, strict=True):
            ids = np.flatnonzero(own.any(axis=1))
            kept[kind], new_ids = getattr(design.extractor, kind).keeping(ids)
            counts.append(np.zeros((len(kept[kind]), own.shape[1]), own.dtype))
            counts[-1][new_ids] = own[ids]
        features, arrays = replace(design.extractor, **kept).stored()
        header: dict[str, Any] = {"labelling": design.labelling.stored(), "features": features}
        header |= {"outside_bias": design.outside_bias} if design.outside_bias else {}
        return header, arrays | weights | {"counts": np.concatenate(counts, axis=None)}

    @classmethod
    def restored(cls, card: ModelCard, header: dict[str, Any], arrays: Arrays) -> "Tagger":
        labelling = Labelling.restored(header["labelling"])
        labels = labelling.labels
        if not (
            isinstance(labels, list)
            and {*map(type, labels)} == {str}
            and len(labels) <= MAX_LABELS[card.settings.order]
            and all(isinstance(s, str | None) for s in (labelling.scheme, labelling.output_scheme))
        ):
            raise ValueError("its labels are not a list of names")
        if not abs(bias := float(header.get("outside_bias", 0))) < LARGEST_WEIGHT:
            raise ValueError("its bias against O is out of range")
        design = TaggerDesign(card, labelling, Extractor.restored(header["features"], arrays), bias)
        shape = shape_of(design.rows)
        updates = unpacked(arrays, shape)
        if any(own[ABSENT].any() for own in _split(arrays["counts"], design.rows)[1:]):
            raise ValueError("a weight belongs to no predicate")
        return cls(design, weights_from(updates, shape))

    def summary(self, top: int) -> dict[str, Any]:
        return summary_of(self.design, self.weights, top)
