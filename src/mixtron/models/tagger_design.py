"""A tagger's design turns a corpus into a decoding problem."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mixtron.corpus.partial_labels import converted
from mixtron.corpus.schemes import Legality, has_span_labels, legality, touches
from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError
from mixtron.features.extractor import Extractor, Features
from mixtron.models.labelling import Labelling
from mixtron.models.model import ModelCard
from mixtron.structures.candidates import Touching, first_conflict
from mixtron.structures.chain_rows import ChainRows, chain_rows
from mixtron.structures.tagging import Tagging


@dataclass(frozen=True, eq=False)
class TaggerDesign:
    """A design is all of a tagger but its weights."""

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
        is_local = self.card.settings.learner_entry.normalised == "locally"
        tagging = Tagging(features, self.rows, self._legality, is_local)
        if not (self.outside_bias and "O" in self.labelling.labels):
            return tagging
        return replace(tagging, label_bias=(self.labelling.labels.index("O"), -self.outside_bias))

    @cached_property
    def _legality(self) -> Legality | None:
        labels, scheme = self.labelling.labels, self.labelling.scheme
        return legality(labels, scheme) if scheme and self.card.settings.legal else None

    def coded(self, gold: Column, corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
        """Give gold's codes and candidates. Refuse partial labels that no legal labelling has."""
        codes, candidates = self.labelling.coded(gold)
        if len(candidates):
            _require_legal(corpus, codes, candidates, self._legality)
        return codes, candidates

    def keeping_labels(self, tagging: Tagging, corpus: Corpus) -> Tagging:
        """Make a corpus's decoding problem keep those labels that the corpus has."""
        labelling, known = self.labelling, self.labelling.known_in(corpus)
        if labelling.converts:  # which would mend what is ill-formed, and so change it
            learned, given = str(labelling.scheme), str(labelling.output_scheme)
            names = labelling.spelling.standard(Column.of(labelling.written_labels)).types
            _require_legal(corpus, *Labelling(names).coded(known), legality(names, given))
            touching = _touching(known, labelling.labels, given)
            tagging = replace(
                tagging, legality=legality(labelling.labels, learned), touching=touching
            )
            known = converted(known, corpus.offsets, given, learned)
        codes, candidates = labelling.coded(known)
        _require_legal(corpus, codes, candidates, tagging.legality)
        return replace(tagging, gold=codes, candidates=candidates, keeps_gold=True)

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
        """The role of each column that a template names: word, pos or xpos, or else its name."""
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


def _require_legal(
    corpus: Corpus, codes: np.ndarray, candidates: np.ndarray, rules: Legality | None
) -> None:
    if rules and (token := first_conflict(candidates, codes, corpus.offsets, rules)) is not None:
        cause = "in this tag scheme, no labelling has both this label and those before it"
        raise InputError(cause, *corpus.place(token))


def _touching(known: Column, learned: list[str], scheme: str) -> Touching | None:
    """Say what IOB1's B and I, or IOE1's E and I, ask of two neighbouring labels."""
    if scheme not in ("iob1", "ioe1"):
        return None
    wanted = known.where(lambda x: x[0] in "BE").astype(int) - known.where(lambda x: x[0] == "I")
    pairs = np.where(touches(learned), 1, -1)
    return Touching(np.roll(wanted, scheme == "ioe1"), pairs)
