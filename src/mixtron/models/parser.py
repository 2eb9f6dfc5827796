"""A trained dependency parser: perhaps taggers, then the tree, then a label for each arc."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from mixtron.config.limits import MAX_PARSED_WORDS
from mixtron.corpus.table import Column, Corpus
from mixtron.corpus.trees import arc_table, as_column, for_parsing, has
from mixtron.errors import InputError
from mixtron.features.arcs import ArcTemplates
from mixtron.features.templates import TemplateSet, parse_templates
from mixtron.models.model import ModelCard, PosTaggers, TrainedModel, how_to_get_tags
from mixtron.models.tagger import Tagger
from mixtron.storage.archive import Arrays, prefixed, with_prefix
from mixtron.structures.parsing import Parsing, hashed_shape
from mixtron.structures.weights import Weights, nonzero, packed, unpacked, weights_from


@dataclass(frozen=True, eq=False)
class ParserDesign:
    """A design is all of a parser but the weights of its trees."""

    card: ModelCard
    text: str  # of the templates
    tag_columns: list[str]  # "pos", and "xpos" if training had it; otherwise xpos repeats pos
    taggers: dict[str, Tagger]  # by column, if tags are predicted
    labeller: Tagger | None = None
    # The tags that training saw together, in the order of `tag_columns`, the commonest first.
    tag_rows: list[list[str]] = field(default_factory=list)

    @property
    def template_set(self) -> TemplateSet:
        """The templates that are in use."""
        settings = self.card.settings
        return parse_templates(self.text, settings.features).without(settings.without)

    @property
    def templates(self) -> ArcTemplates:
        """The templates in use, sorted by the words of an arc that they look at."""
        return ArcTemplates.of(self.template_set, self.card.settings.order)

    def tags_of(
        self, corpus: Corpus, predicted: dict[str, Column] | None = None
    ) -> dict[str, Column]:
        """Gather the tags to parse with: those `predicted`, else its taggers', else the text's."""
        tags = dict(predicted or {})
        others = [name for name in self.tag_columns if name not in tags]
        tags |= PosTaggers(self.taggers).tags(corpus, others)
        for name in others:
            if name in tags:
                continue
            if has(corpus, name) or not corpus.tokens:
                tags[name] = corpus.column(name)
            elif predicted:
                tags[name] = self._guessed(name, *predicted.values())
            else:
                remedy = how_to_get_tags(self.card.columns, [n for n in others if n not in tags])
                cause = f"the model needs the {name} tags; fill them in, or {remedy}"
                raise InputError(cause, corpus.source)
        return tags

    def _guessed(self, name: str, other: Column) -> Column:
        """Guess one column of tags from the other, by what went with each tag most often."""
        own = self.tag_columns.index(name)
        commonest = {row[1 - own]: row[own] for row in reversed(self.tag_rows)}
        return other.renamed(lambda tag: commonest.get(tag, tag))

    @staticmethod
    def tagged(corpus: Corpus, tags: dict[str, Column]) -> Corpus:
        """Reduce a corpus to the three columns that templates see."""
        for sentence in np.flatnonzero(np.diff(corpus.offsets) > MAX_PARSED_WORDS)[:1]:
            cause = f"this sentence has more than the {MAX_PARSED_WORDS:,} words that can be parsed"
            raise InputError(cause, *corpus.place(corpus.offsets[sentence]))
        table = [corpus.column("word"), tags["pos"], tags.get("xpos", tags["pos"])]
        return replace(corpus, table=table, names={"word": 0, "pos": 1, "xpos": 2})

    def parsing_of(self, tagged: Corpus) -> Parsing:
        """Extract the arc features of a `tagged` corpus, and make their decoding problem."""
        settings = self.card.settings
        return Parsing(
            self.templates.extract(tagged), settings.hash_bits, settings.order, settings.projective
        )


class Parser(TrainedModel):
    """A tree's weights, with the taggers that run before it and the labeller after it."""

    def __init__(self, design: ParserDesign, weights: Weights) -> None:
        self.card, self.design, self.weights = design.card, design, weights

    @property
    def labels(self) -> list[str]:
        return self.design.labeller.labels if self.design.labeller else []

    @property
    def templates(self) -> TemplateSet:
        return self.design.template_set

    @property
    def input_columns(self) -> list[str]:
        return ["word", *self.design.tag_columns]

    @property
    def own_taggers(self) -> PosTaggers:
        return PosTaggers(self.design.taggers, overrule=True)

    def known(self, column: str) -> frozenset[str]:
        """Ask its taggers and its labeller too, since the trees' features are hashed."""
        design = self.design
        if column in design.tag_columns and design.tag_rows:
            return frozenset(row[design.tag_columns.index(column)] for row in design.tag_rows)
        if column in design.taggers:
            return frozenset(design.taggers[column].labels)
        known = (part.known(column) for part in self._parts().values())
        return max(known, key=len, default=frozenset())

    def predict(self, corpus: Corpus) -> list[list[tuple[int, str]]]:
        found = self.predicted_columns(corpus)
        heads = corpus.by_sentence(found["head"])
        labels = corpus.by_sentence(found.get("deprel", Column.blank(corpus.tokens)))
        return [
            list(zip(map(int, h), names, strict=True))
            for h, names in zip(heads, labels, strict=True)
        ]

    def aligned(self, corpus: Corpus) -> Corpus:
        """Take rows that name no columns as word, pos and xpos, as far as it needs them."""
        trained = self.card.columns
        if "form" in corpus.names:
            return trained.applied_to(corpus) if "form" in trained.names else corpus
        if "id" in trained.names and trained.width == len(corpus.table):
            return trained.applied_to(corpus)
        unnamed = "head" not in corpus.names and "pos" in corpus.names
        if unnamed and "xpos" in self.design.tag_columns:
            return replace(corpus, names=corpus.names | {"xpos": corpus.names["pos"] + 1})
        return corpus

    def predicted_columns(self, corpus: Corpus) -> dict[str, Column]:
        if not corpus.tokens:
            return dict.fromkeys(["head", "deprel"] if self.labels else ["head"], Column.of([]))
        design, taggers, text = self.design, self.pos_taggers, for_parsing(corpus)
        wanted = [name for name in design.tag_columns if taggers.overrule or not has(text, name)]
        predicted = taggers.tags(corpus, wanted)
        tags = design.tags_of(text, predicted)
        tagged = design.tagged(corpus, tags)
        heads = design.parsing_of(tagged).predict(self.weights)
        found = {
            name: tags[name] for name in design.tag_columns if name in design.taggers | predicted
        }
        found["head"] = as_column(heads)
        if design.labeller:
            found["deprel"] = design.labeller.label(arc_table(tagged, heads))
        return found

    def _parts(self) -> dict[str, Tagger]:
        design = self.design
        return design.taggers | ({"labeller": design.labeller} if design.labeller else {})

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        header = {key: getattr(self.design, key) for key in ("text", "tag_columns", "tag_rows")}
        arrays = packed(nonzero(self.weights), hashed_shape(self.card.settings.hash_bits))
        parts = {}
        for name, part in self._parts().items():
            parts[name], own = part.document()
            arrays |= with_prefix(own, name)
        return header | {"parts": parts}, arrays

    @classmethod
    def restored(cls, card: ModelCard, header: dict[str, Any], arrays: Arrays) -> "Parser":
        parts = {
            name: Tagger.restored(ModelCard.restored(own), own, prefixed(arrays, name))
            for name, own in header["parts"].items()
        }
        labeller, columns = parts.pop("labeller", None), header["tag_columns"]
        tag_rows = TypeAdapter(list[list[str]]).validate_python(header["tag_rows"])
        design = ParserDesign(card, header["text"], columns, parts, labeller, tag_rows)
        if (
            columns not in (["pos"], ["pos", "xpos"])
            or list(parts) not in ([], columns)
            or any(len(row) != len(columns) for row in tag_rows)
            or not design.templates
        ):
            raise ValueError("its taggers do not fit its features")
        shape = hashed_shape(card.settings.hash_bits)
        return cls(design, weights_from(unpacked(arrays, shape), shape))

    def summary(self, top: int) -> dict[str, Any]:
        """Describe it by its labeller's features, since the trees' are hashed and nameless."""
        updates = nonzero(self.weights)
        parts = {name: part.summary(top) for name, part in self._parts().items()}
        digests = "".join(part["weights_sha256"] for part in parts.values())
        return {
            "labels": self.labels,
            "templates": len(self.design.templates),
            "weights": len(updates),
            "weights_sha256": hashlib.sha256(updates.tobytes() + digests.encode()).hexdigest(),
            "features": parts.get("labeller", {}).get("features", []),
        }
