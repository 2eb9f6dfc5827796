"""A corpus's features, and the extractor that makes the same ones for other text."""

import logging
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mixtron.config.limits import INDEXED_TOKENS, MANY_LABELS
from mixtron.corpus.table import Corpus, tokens_of
from mixtron.errors import InputError
from mixtron.features.dictionary import Dictionary
from mixtron.features.hashing import Buckets, collision_statistics, move_signs
from mixtron.features.lexicons.settings import LexiconSource, with_lexicon_groups
from mixtron.features.lexicons.table import Lexicon
from mixtron.features.mentions import REACH
from mixtron.features.numbers import numbers_of, warn_of_numbers_as_text
from mixtron.features.template_files import template_text
from mixtron.features.templates import ARC_ROLES, Template, TemplateSet, parse_templates
from mixtron.jit.threads import ONE_THREAD, Threads
from mixtron.storage.archive import Arrays, prefixed, with_prefix
from mixtron.storage.mapped import large_array

log = logging.getLogger(__name__)

KINDS = ("nodes", "edges")
_WHOLE = ((), (("lower", 0),))  # the attributes that leave a cell recognisable


class Features(NamedTuple):
    """The predicates that fire in a corpus, as ids [token, template]."""

    nodes: np.ndarray  # joined with the token's label
    edges: np.ndarray  # joined with the previous label too
    offsets: np.ndarray
    # [token, node and then edge templates]: what each counts as, which is a hashed one's sign
    # times any number that it reads. If all count as 1, it has no columns.
    scales: np.ndarray

    @classmethod
    def of(
        cls, nodes: np.ndarray, edges: np.ndarray, offsets: np.ndarray, signed: bool
    ) -> "Features":
        """Assemble features. If the ids are `signed`, their signs are moved out of them."""
        if not signed:
            return cls(nodes, edges, offsets, np.zeros((len(nodes), 0), np.int8))
        signs = large_array((len(nodes), nodes.shape[1] + edges.shape[1]), np.int8)
        move_signs(nodes, signs, 0)
        move_signs(edges, signs, nodes.shape[1])
        return cls(nodes, edges, offsets, signs)

    def select(self, sentences: np.ndarray) -> "Features":
        """Copy the features of some sentences."""
        tokens, offsets = tokens_of(self.offsets, sentences)
        return Features(self.nodes[tokens], self.edges[tokens], offsets, self.scales[tokens])


@dataclass(frozen=True, eq=False)
class Extractor:
    """A tagger's templates, with the ids that their predicates have been given."""

    text: str  # of the template file
    templates: TemplateSet  # those in use
    nodes: Dictionary | Buckets
    edges: Dictionary | Buckets
    lexicons: Mapping[str, Lexicon] = field(default_factory=dict)  # by feature group

    @classmethod
    def blank(cls, text: str, templates: TemplateSet) -> "Extractor":
        """Make an extractor of these templates that has no predicates yet."""
        by_kind = ([t for t in templates.templates if t.on_pairs == on] for on in (False, True))
        nodes, edges = map(Dictionary.empty, by_kind)
        return cls(text, templates, nodes, edges)

    @classmethod
    def for_corpus(
        cls,
        corpus: Corpus,
        features: str,
        without: tuple[str, ...],
        labels: int = 0,
        lexicons: Mapping[LexiconSource, Lexicon] | None = None,
    ) -> "Extractor":
        """Make an extractor that has no predicates yet.

        A preset leaves out the templates that do not suit the corpus, or so many learned labels.
        """
        lexicons, own_text = lexicons or {}, template_text(features)
        text = with_lexicon_groups(own_text, lexicons)
        transitions = parse_templates(own_text, features).transitions
        templates = replace(parse_templates(text, features), transitions=transitions)
        blank = cls.blank(text, _suited_to(corpus, templates.without(without), labels))
        blank = replace(blank, lexicons={source.group: own for source, own in lexicons.items()})
        for template in blank.templates.templates:
            for atom in template.atoms:
                position = corpus.position(atom.column)
                if atom.anchor in ARC_ROLES:
                    raise InputError(f"@{atom.anchor} is for task parse", *template.place)
                if atom.column in blank.columns and position in (None, corpus.position("label")):
                    cause = "does not exist" if position is None else "holds the labels"
                    cause = f"column {atom.column} {cause} in {corpus.source}"
                    raise InputError(cause, *template.place)
        warn_of_numbers_as_text(blank.templates, corpus)
        return blank

    @cached_property
    def columns(self) -> list[str]:
        """The names of the corpus's own columns that the templates read."""
        atoms = [atom for template in self.templates.templates for atom in template.atoms]
        looked_up = {group + s for group, own in self.lexicons.items() for s in own.suffixes}
        names = {"word" if atom.column in looked_up else atom.column for atom in atoms}
        return sorted(names | {"word" for atom in atoms if atom.anchor})

    def with_lexicon_columns(self, corpus: Corpus) -> Corpus:
        """Add to a corpus the columns that its lexicons give it."""
        for group, lexicon in self.lexicons.items():
            corpus = corpus.with_columns(lexicon.columns(corpus, group))
        return corpus

    @property
    def reach(self) -> int:
        """The number of tokens beyond a sentence that its features may depend on."""
        atoms = (atom for template in self.templates.templates for atom in template.atoms)
        return REACH * any(atom.anchor for atom in atoms)

    @property
    def collisions(self) -> dict[str, float] | None:
        """Statistics of the hash buckets, or None if features are not hashed."""
        loads = [each.loads for each in (self.nodes, self.edges) if isinstance(each, Buckets)]
        return collision_statistics(np.concatenate(loads)) if loads else None

    def extract(self, corpus: Corpus) -> Features:
        """Find a corpus's features, leaving out predicates that have no id."""
        corpus = self.with_lexicon_columns(corpus)
        ids = self.nodes.look_up(corpus), self.edges.look_up(corpus)
        return self.features_of(*ids, corpus)

    def extended(
        self, corpus: Corpus, threads: Threads = ONE_THREAD
    ) -> tuple["Extractor", Features]:
        """Add a corpus's predicates, and find its features. Earlier ids stay as they are."""
        corpus = self.with_lexicon_columns(corpus)
        nodes, node_ids = self.nodes.extended(corpus, threads)
        edges, edge_ids = self.edges.extended(corpus, threads)
        return replace(self, nodes=nodes, edges=edges), self.features_of(node_ids, edge_ids, corpus)

    def features_of(self, nodes: np.ndarray, edges: np.ndarray, corpus: Corpus) -> Features:
        """Assemble a corpus's features from their ids, and the numbers that templates read."""
        features = Features.of(nodes, edges, corpus.offsets, isinstance(self.nodes, Buckets))
        if not self.templates.reads_numbers:
            return features
        numbers = numbers_of([*self.nodes.templates, *self.edges.templates], corpus)
        if features.scales.size:
            numbers *= features.scales
        return features._replace(scales=numbers)

    def known_values(self, columns: Collection[str]) -> frozenset[str]:
        """Collect the values of these columns, some in lower case, that are in any predicate."""
        found: set[str] = set()
        for predicates in (self.nodes, self.edges):
            dictionary = predicates.index if isinstance(predicates, Buckets) else predicates
            is_used = np.zeros(len(dictionary.strings), bool)
            for number, template in enumerate(dictionary.templates):
                for place, atom in enumerate(template.atoms):
                    if atom.column in columns and atom.steps in _WHOLE:
                        is_used[dictionary.values[dictionary.origin == number, place]] = True
            found.update(dictionary.strings[value] for value in np.flatnonzero(is_used).tolist())
        return frozenset(v for v in found if v[:1] not in ("", "\0"))  # NUL marks no token

    def release_tables(self) -> None:
        """Free the memory that looking predicates up takes, until it is next needed."""
        for dictionary in (self.nodes, self.edges):
            if isinstance(dictionary, Dictionary):
                dictionary.release_table()

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        """Convert to a header and arrays, for a file."""
        lines = [template.line for template in self.templates.templates]
        header: dict[str, Any] = {"text": self.text, "lines": lines, "lexicons": {}}
        header["transitions"] = self.templates.transitions
        arrays: Arrays = {}
        for kind in KINDS:
            dictionary = getattr(self, kind)
            if isinstance(dictionary, Buckets):
                arrays[f"{kind}.loads"], dictionary = dictionary.loads, dictionary.index
            header[kind] = dictionary.strings
            arrays |= {f"{kind}.origin": dictionary.origin, f"{kind}.values": dictionary.values}
        for group, lexicon in self.lexicons.items():
            header["lexicons"][group], own = lexicon.stored()
            arrays |= with_prefix(own, f"{group}_lexicon")
        return header, arrays

    @classmethod
    def restored(cls, header: dict[str, Any], arrays: Arrays) -> "Extractor":
        """Undo `stored`. Kernels check no bounds, so what would index wrongly is a ValueError."""
        parsed = parse_templates(header["text"], "its templates")
        parsed = replace(parsed, transitions=bool(header["transitions"]))
        templates = parsed.keeping(t for t in parsed.templates if t.line in header["lines"])
        if any(atom.anchor in ARC_ROLES for t in templates.templates for atom in t.atoms):
            raise ValueError("a tagger cannot have templates on arcs")
        blank = cls.blank(header["text"], templates)
        parts: list[Dictionary | Buckets] = []
        for kind in KINDS:
            stored = arrays[f"{kind}.origin"], arrays[f"{kind}.values"], header[kind]
            dictionary = Dictionary.checked(getattr(blank, kind).templates, *stored)
            hashed = "nodes.loads" in arrays
            parts.append(
                Buckets.checked(dictionary, arrays[f"{kind}.loads"]) if hashed else dictionary
            )
        lexicons = {
            group: Lexicon.restored(own, prefixed(arrays, f"{group}_lexicon"))
            for group, own in header["lexicons"].items()
        }
        return cls(blank.text, templates, parts[0], parts[1], lexicons)


def _suited_to(corpus: Corpus, given: TemplateSet, labels: int) -> TemplateSet:
    unsuited: dict[str, Callable[[Template], bool]] = {}
    if corpus.position("pos") is None:
        unsuited["there is no POS column"] = lambda t: any(a.column == "pos" for a in t.atoms)
    if labels > MANY_LABELS:
        unsuited[f"there are over {MANY_LABELS} labels"] = lambda t: t.on_pairs
    for reason, is_unsuited in unsuited.items():
        if lost := [t for t in given.templates if t.is_of_a_preset and is_unsuited(t)]:
            groups = ", ".join(dict.fromkeys(template.group for template in lost))
            told = f"{len(lost)} templates of {given.source} (in {groups})"
            log.info("%s: %s, so %s are left out", corpus.source, reason, told)
            given = given.keeping(template for template in given.templates if template not in lost)
    return given


def hashed(blank: Extractor, train: Corpus, bits: int, labels: int) -> Extractor:
    """Make an extractor that hashes into at most 2^bits weights.

    Node and edge predicates share them equally if both exist.
    """
    extractor, features = blank.extended(
        train.select(np.flatnonzero(train.offsets[:-1] < INDEXED_TOKENS))
    )
    kinds = (
        (extractor.nodes, features.nodes, labels),
        (extractor.edges, features.edges, labels * (labels + 1)),
    )
    share = 2**bits // sum(bool(dictionary.templates) for dictionary, _, _ in kinds)
    parts = []
    for dictionary, ids, per_bucket in kinds:
        assert isinstance(dictionary, Dictionary)
        buckets = share // per_bucket * bool(dictionary.templates)
        if dictionary.templates and not buckets:
            raise InputError(
                f"hash_bits {bits} leaves no room: a bucket needs {per_bucket:,} weights"
            )
        parts.append(Buckets.of(dictionary, ids, buckets))
    return replace(extractor, nodes=parts[0], edges=parts[1])
