"""A trained sequence labeller."""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mixtron.config.limits import MAX_LABELS, MAX_NBEST
from mixtron.corpus.schemes import Legality, Spans, convert, has_span_labels, spans_of
from mixtron.corpus.table import Column, Corpus
from mixtron.corpus.treebank import UNKNOWN
from mixtron.errors import InputError
from mixtron.features.extractor import KINDS, Extractor, Features
from mixtron.features.keys import ABSENT
from mixtron.features.known import known_values
from mixtron.features.templates import TemplateSet
from mixtron.storage.archive import Arrays
from mixtron.structures.chain_rows import (
    EDGES,
    NODES,
    TRIPLES,
    ChainRows,
    chain_rows,
    locate,
    row_at,
    shape_of,
)
from mixtron.structures.tagging import Tagging
from mixtron.structures.weights import Weights, nonzero, packed, unpacked, weights_from
from mixtron.tasks.model import LARGEST_WEIGHT, Candidates, Confident, ModelCard, TrainedModel
from mixtron.tasks.tagging.confidence import confidences
from mixtron.tasks.tagging.decoding import Decoder
from mixtron.tasks.tagging.inputs import tagging_with_tags
from mixtron.tasks.tagging.labelling import Labelling

_START = "<start>"


@dataclass(frozen=True, eq=False)
class TaggerDesign:
    """All of a tagger but its weights."""

    card: ModelCard
    labelling: Labelling
    extractor: Extractor
    outside_bias: float = 0.0  # taken from the score of O

    @cached_property
    def rows(self) -> ChainRows:
        """The layout of its weights."""
        extractor, labels = self.extractor, len(self.labelling.labels)
        sizes = len(extractor.nodes), len(extractor.edges)
        return chain_rows(
            labels, self.card.settings.order * extractor.templates.transitions, *sizes
        )

    def tagging(self, features: Features) -> Tagging:
        """Make the decoding problem of some extracted features."""
        is_local = self.card.settings.traits.normalised == "locally"
        tagging, labels = (
            Tagging(features, self.rows, self._legality, is_local),
            self.labelling.labels,
        )
        is_biased = self.outside_bias and "O" in labels
        return (
            replace(tagging, label_bias=(labels.index("O"), -self.outside_bias))
            if is_biased
            else tagging
        )

    @cached_property
    def _legality(self) -> Legality | None:
        return self.labelling.legality(self.card.settings)

    def tagging_of(self, corpus: Corpus) -> Tagging:
        """Extract a corpus's features, and make their decoding problem."""
        for name in self.extractor.columns:
            if self.lacks(corpus, name):
                cause = f"the model's features need column {name}, which this text lacks"
                remedy = "give it as in training (see --pos-column), or train without it"
                raise InputError(f"{cause}; {remedy}", corpus.source)
        return self.tagging(self.extractor.extract(corpus))

    @cached_property
    def roles(self) -> dict[str, str]:
        """What each column that a template names is: word, pos or xpos, or else just its name."""
        trained = self.card.columns.names
        by_position = {trained[r]: r for r in ("xpos", "pos", "word") if r in trained}
        return {
            name: by_position.get(int(name) if name.isdecimal() else trained.get(name, -1), name)
            for name in self.extractor.columns
        }

    def lacks(self, corpus: Corpus, name: str) -> bool:
        """Tell whether a corpus is without a column that a template names."""
        position = corpus.position(name)
        return position is None or self._holds_the_labels(corpus, corpus.table[position])

    def _holds_the_labels(self, corpus: Corpus, column: Column) -> bool:
        """Tell whether text that is a column short lacks a feature column, and not its labels."""
        if "O" not in column.types or len(column.types) == 1:
            return False
        if corpus.position("label") is not None and corpus.column("label").types != ["_"]:
            return False
        kinds = [
            {label.partition("-")[2] for label in own}
            for own in (column.types, self.labelling.labels)
        ]
        return has_span_labels(column) and kinds[0] <= kinds[1]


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
        if self.card.settings.traits.normalised != "globally":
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
        updates, extractor = nonzero(self.weights), self.design.extractor
        places = locate(self.design.rows, updates["row"])
        strongest = np.argsort(-np.abs(updates["value"]), kind="stable")[:top]
        bias = {"outside_bias": self.design.outside_bias} if self.design.outside_bias else {}
        return {
            **bias,
            "labels": self.labels,
            "scheme": self.design.labelling.scheme,
            "output_scheme": self.design.labelling.output_scheme,
            "templates": len(extractor.templates.templates),
            "predicates": len(extractor.nodes) + len(extractor.edges) - 2,
            "hashing": extractor.collisions,
            "weights": len(updates),
            "weights_sha256": self._digest(updates, places),
            "features": [
                {
                    "feature": self._feature_name(*places[:, index].tolist()),
                    "label": self.labels[updates["column"][index]],
                    "weight": float(updates["value"][index]),
                }
                for index in strongest.tolist()
            ],
        }

    def _feature_name(self, part: int, predicate: int, a: int, b: int) -> str:
        extractor, labels = self.design.extractor, [*self.labels, _START]
        previous = f"label[-1]={labels[b]}"
        if part == NODES:
            return extractor.nodes.name(predicate)
        if part == EDGES:
            return f"{extractor.edges.name(predicate)} {previous}"
        return f"label[-2]={labels[a]} {previous}" if part == TRIPLES else previous

    def _digest(self, updates: np.ndarray, places: np.ndarray) -> str:
        """Hash the weights by predicates' keys and labels' names, so no numbering enters."""
        part, predicate, a, b = places
        keys = np.zeros(len(part), np.uint64)
        extractor = self.design.extractor
        for which, dictionary in ((NODES, extractor.nodes), (EDGES, extractor.edges)):
            keys[part == which] = dictionary.keys[predicate[part == which] - 1]
        names = sorted(self.labels)
        rank = np.append(Column.of(self.labels).codes_in(names), len(names))
        history = rank[a] * (part == TRIPLES), rank[b] * (part != NODES)
        fields = part, keys, *history, rank[updates["column"]], updates["value"].view(np.uint32)
        table = np.stack([field.astype("<u8") for field in fields])
        ordered = table[:, np.lexsort(table)]
        return hashlib.sha256(json.dumps(names).encode() + ordered.tobytes()).hexdigest()
