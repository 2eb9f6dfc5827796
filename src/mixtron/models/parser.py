"""A trained dependency parser: perhaps taggers, then the tree, then a label for each arc."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mixtron.archive import Arrays, prefixed
from mixtron.corpus.table import Column, Corpus
from mixtron.corpus.treebank import arc_table, as_column, for_parsing, has
from mixtron.errors import InputError
from mixtron.features.arcs import ArcTemplates
from mixtron.features.templates import parse_templates
from mixtron.limits import MAX_PARSED_WORDS
from mixtron.models.model import Card, Model, Sentences
from mixtron.models.tagger import Tagger
from mixtron.structures.parsing import Parsing, hashed_shape
from mixtron.structures.weights import Weights, nonzero, packed, unpacked, weights_from


@dataclass(frozen=True, eq=False)
class ParserDesign:
    """A parser, but for the weights of its trees."""

    card: Card
    text: str  # of the templates
    tag_columns: list[str]  # "pos", and "xpos" if training had it; otherwise xpos repeats pos
    taggers: dict[str, Tagger]  # by column, if tags are predicted
    labeller: Tagger | None = None

    @property
    def templates(self) -> ArcTemplates:
        settings = self.card.settings
        templates = parse_templates(self.text, settings.features).without(settings.without)
        return ArcTemplates.of(templates, settings.order)

    def tags_of(self, corpus: Corpus) -> dict[str, Column]:
        if self.taggers:
            words = replace(corpus, table=[corpus.column("word")], names={"word": 0})
            return {name: tagger._label(words) for name, tagger in self.taggers.items()}
        for name in self.tag_columns:
            if corpus.tokens and not has(corpus, name):
                cause = (
                    f"the model needs the {name} tags; fill them in, or train with tags=predicted"
                )
                raise InputError(cause, corpus.source)
        return {name: corpus.column(name) for name in self.tag_columns}

    @staticmethod
    def tagged(corpus: Corpus, tags: dict[str, Column]) -> Corpus:
        """With the three columns that templates see."""
        for sentence in np.flatnonzero(np.diff(corpus.offsets) > MAX_PARSED_WORDS)[:1]:
            cause = f"this sentence has more than the {MAX_PARSED_WORDS:,} words that can be parsed"
            raise InputError(cause, corpus.source, corpus.lines[corpus.offsets[sentence]])
        table = [corpus.column("word"), tags["pos"], tags.get("xpos", tags["pos"])]
        return replace(corpus, table=table, names={"word": 0, "pos": 1, "xpos": 2})

    def parsing_of(self, tagged: Corpus) -> Parsing:
        settings = self.card.settings
        return Parsing(
            self.templates.extract(tagged), settings.hash_bits, settings.order, settings.projective
        )


class Parser(Model):
    def __init__(self, design: ParserDesign, weights: Weights) -> None:
        self._card, self._design, self._weights = design.card, design, weights

    @property
    def labels(self) -> list[str]:
        return self._design.labeller.labels if self._design.labeller else []

    def predict(self, sentences: Sentences) -> list[list[Any]]:
        corpus = self._as_corpus(sentences)
        found = self._columns(corpus)
        heads = corpus.by_sentence(found["head"])
        labels = corpus.by_sentence(
            found.get("deprel", Column(["_"], np.zeros(corpus.tokens, int)))
        )
        return [
            list(zip(map(int, h), names, strict=True))
            for h, names in zip(heads, labels, strict=True)
        ]

    def _aligned(self, corpus: Corpus) -> Corpus:
        """Rows that name no columns are word, pos and xpos, as far as the model needs them."""
        if "form" in corpus.names:
            trained = self._card.columns.names
            return replace(corpus, names=trained) if "form" in trained else corpus
        if (
            "xpos" in self._design.tag_columns
            and "head" not in corpus.names
            and "pos" in corpus.names
        ):
            return replace(corpus, names=corpus.names | {"xpos": corpus.names["pos"] + 1})
        return corpus

    def _columns(self, corpus: Corpus) -> dict[str, Column]:
        if not corpus.tokens:
            return {name: Column.of([]) for name in ["head", *["deprel"] * bool(self.labels)]}
        design, tags = self._design, self._design.tags_of(for_parsing(corpus))
        tagged = design.tagged(corpus, tags)
        heads = design.parsing_of(tagged).predict(self._weights)
        found = (tags if design.taggers else {}) | {"head": as_column(heads)}
        if design.labeller:
            found["deprel"] = design.labeller._label(arc_table(tagged, heads))
        return found

    def _parts(self) -> dict[str, Tagger]:
        design = self._design
        return design.taggers | ({"labeller": design.labeller} if design.labeller else {})

    def _stored(self) -> tuple[dict[str, Any], Arrays]:
        header = {"text": self._design.text, "tag_columns": self._design.tag_columns, "parts": {}}
        arrays = packed(nonzero(self._weights), hashed_shape(self._card.settings.hash_bits))
        parts = {name: part._document() for name, part in self._parts().items()}
        arrays |= {
            f"{name}.{k}": array for name, (_, own) in parts.items() for k, array in own.items()
        }
        return header | {"parts": {name: own for name, (own, _) in parts.items()}}, arrays

    @classmethod
    def _restored(cls, card: Card, header: dict[str, Any], arrays: Arrays) -> "Parser":
        parts = {
            name: Tagger._restored(Card.restored(own), own, prefixed(arrays, name))
            for name, own in header["parts"].items()
        }
        labeller, columns = parts.pop("labeller", None), header["tag_columns"]
        design = ParserDesign(card, header["text"], columns, parts, labeller)
        if (
            columns not in (["pos"], ["pos", "xpos"])
            or list(parts) not in ([], columns)
            or not design.templates
        ):
            raise ValueError("its taggers do not fit its features")
        shape = hashed_shape(card.settings.hash_bits)
        return cls(design, weights_from(unpacked(arrays, shape), shape))

    def _summary(self, top: int) -> dict[str, Any]:
        """The trees' features are hashed and cannot be named, so the labeller's are listed."""
        updates, parts = (
            nonzero(self._weights),
            {n: p._summary(top) for n, p in self._parts().items()},
        )
        digests = "".join(part["weights_sha256"] for part in parts.values())
        return {
            "labels": self.labels,
            "templates": len(self._design.templates),
            "weights": len(updates),
            "weights_sha256": hashlib.sha256(updates.tobytes() + digests.encode()).hexdigest(),
            "features": parts.get("labeller", {}).get("features", []),
        }
