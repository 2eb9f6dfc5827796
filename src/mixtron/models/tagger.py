"""A trained sequence labeller."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from mixtron.config.limits import MAX_LABELS, MAX_NBEST
from mixtron.corpus.schemes import Spans, convert, spans_of
from mixtron.corpus.table import Column, Corpus
from mixtron.corpus.trees import UNKNOWN
from mixtron.errors import InputError
from mixtron.features.extractor import KINDS, Extractor
from mixtron.features.keys import ABSENT
from mixtron.features.templates import TemplateSet
from mixtron.models.inspection import summary_of
from mixtron.models.labelling import Labelling, confidences
from mixtron.models.model import (
    LARGEST_WEIGHT,
    TAG_COLUMNS,
    Candidates,
    Confident,
    ModelCard,
    TrainedModel,
    how_to_get_tags,
)
from mixtron.models.tagger_design import TaggerDesign
from mixtron.storage.archive import Arrays
from mixtron.structures.chain_rows import ChainRows, locate, row_at, shape_of
from mixtron.structures.tagging import Decoder, Tagging
from mixtron.structures.weights import Weights, nonzero, packed, unpacked, weights_from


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
        """The columns of tags that it needs, less any that held only `_` in training."""
        return [name for name in super().tag_columns if self.known(name) != {UNKNOWN}]

    def known(self, column: str) -> frozenset[str]:
        if column not in self._known:
            names = [name for name, role in self.design.roles.items() if role == column]
            self._known[column] = self.design.extractor.known_values(names)
        return self._known[column]

    def tagging_of(self, corpus: Corpus) -> Tagging:
        """Make a corpus's decoding problem."""
        tagging = _tagging_with_tags(self, corpus)
        return self.design.keeping_labels(tagging, corpus) if self.keeps_labels else tagging

    def predict(self, corpus: Corpus) -> list[list[str]]:
        return corpus.by_sentence(self.label(corpus))

    def predicted_columns(self, corpus: Corpus) -> dict[str, Column]:
        return {"label": self.label(corpus)}

    def columns_and_spans(self, corpus: Corpus) -> tuple[dict[str, Column], Spans | None]:
        labelling, offsets = self.design.labelling, corpus.offsets
        codes, spans = self._decoder.predict(self.tagging_of(corpus)), None
        if scheme := labelling.output_scheme:
            spans = spans_of(convert(Column(labelling.labels, codes), offsets, scheme), offsets)
        return {"label": labelling.written(codes, offsets)}, spans

    def label(self, corpus: Corpus) -> Column:
        """Predict every token's label, in the scheme of the training data."""
        if not corpus.tokens:
            return Column.of([])
        codes = self._decoder.predict(self.tagging_of(corpus))
        return self.design.labelling.written(codes, corpus.offsets)

    def predict_nbest(self, corpus: Corpus, nbest: int) -> list[Candidates]:
        def written(path: list[int]) -> list[str]:
            codes, offsets = np.array(path, np.int32), np.array([0, len(path)])
            return self.design.labelling.written(codes, offsets).values()

        if not 1 <= nbest <= MAX_NBEST:
            raise InputError(f"the n-best size must be from 1 to {MAX_NBEST:,}, not {nbest}")
        if not corpus.tokens:
            return [[([], 0.0)] for _ in range(len(corpus))]
        lists = self.tagging_of(corpus).predict_k_best(self.weights, nbest)
        return [[(written(path), score) for path, score in candidates] for candidates in lists]

    def predict_confidence(self, corpus: Corpus) -> list[list[Confident]]:
        if self.card.settings.learner_entry.normalised != "globally":
            return super().predict_confidence(corpus)
        if not corpus.tokens:
            return [[] for _ in range(len(corpus))]
        tagging, labelling = self.tagging_of(corpus), self.design.labelling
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
        labelling, bias = asdict(design.labelling), design.outside_bias
        header = {"labelling": labelling, "features": features, "outside_bias": bias}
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
        if not abs(bias := float(header["outside_bias"])) < LARGEST_WEIGHT:
            raise ValueError("its bias against O is out of range")
        design = TaggerDesign(card, labelling, Extractor.restored(header["features"], arrays), bias)
        shape = shape_of(design.rows)
        updates = unpacked(arrays, shape)
        if any(own[ABSENT].any() for own in _split(arrays["counts"], design.rows)[1:]):
            raise ValueError("a weight belongs to no predicate")
        return cls(design, weights_from(updates, shape))

    def summary(self, top: int) -> dict[str, Any]:
        return summary_of(self.design, self.weights, top)


def _tagging_with_tags(model: Tagger, corpus: Corpus) -> Tagging:
    """Make a corpus's decoding problem, with predicted tags where the model needs them."""
    design, roles = model.design, model.design.roles
    lacking = [name for name in roles if _needs_filling(model, corpus, name)]
    if not lacking:
        return design.tagging_of(corpus)
    wanted = [name for name in model.tag_columns if name in map(roles.get, lacking)]
    tags = model.pos_taggers.tags(corpus, wanted)
    if untagged := [name for name in wanted if name not in tags]:
        cause = f"the model's features need column {untagged[0]}, which this text lacks"
        remedy = how_to_get_tags(model.card.columns, untagged)
        raise InputError(f"{cause}; give it (see --pos-column), or {remedy}", corpus.source)
    by_role = dict.fromkeys(TAG_COLUMNS, Column.blank(corpus.tokens)) | tags
    by_role["word"] = corpus.column("word")
    columns = {n: by_role[role] if n in lacking else corpus.column(n) for n, role in roles.items()}
    return design.tagging(design.extractor.extract(_laid_out(corpus, columns)))


def _needs_filling(model: Tagger, corpus: Corpus, name: str) -> bool:
    """Tell whether a template's column must come from a tagger, or from the words."""
    role, position = model.design.roles[name], corpus.position(name)
    if role == "word":
        return position is None
    if role not in TAG_COLUMNS:
        return False
    if model.pos_taggers.overrule or position == corpus.position("word"):
        return True
    if model.design.lacks(corpus, name):
        return True
    cells = corpus.column(name).types  # blanks, or the labels of text that has no spans
    return cells in ([UNKNOWN], ["O"]) and cells[0] not in model.known(role)


def _laid_out(corpus: Corpus, columns: dict[str, Column]) -> Corpus:
    """Give a corpus just these columns. One that is named by a number stands at that position."""
    width = max((int(name) + 1 for name in columns if name.isdecimal()), default=0)
    table = [columns.get(str(position), corpus.column("word")) for position in range(width)]
    named = {name: column for name, column in columns.items() if not name.isdecimal()}
    return replace(corpus, table=table, names={}).with_columns(named)
