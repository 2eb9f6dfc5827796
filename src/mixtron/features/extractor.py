"""A corpus's features, and the extractor that makes the same ones for other text."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mixtron import atomic
from mixtron.archive import Arrays, Format
from mixtron.corpus.table import Corpus, tokens_of
from mixtron.errors import InputError
from mixtron.features.dictionary import Dictionary
from mixtron.features.templates import TemplateSet, parse_templates, preset_names, template_text

log = logging.getLogger(__name__)

FEATURES_FORMAT = Format("features", 1)
_KINDS = ("nodes", "edges")


class Features(NamedTuple):
    """Predicate ids, [token, template]."""

    nodes: np.ndarray  # joined with the token's label
    edges: np.ndarray  # joined with the previous label too
    offsets: np.ndarray

    def select(self, sentences: np.ndarray) -> "Features":
        tokens, offsets = tokens_of(self.offsets, sentences)
        return Features(self.nodes[tokens], self.edges[tokens], offsets)


@dataclass(frozen=True, eq=False)
class Extractor:
    text: str  # of the template file
    templates: TemplateSet  # those in use
    nodes: Dictionary
    edges: Dictionary

    @classmethod
    def blank(cls, text: str, templates: TemplateSet) -> "Extractor":
        by_kind = ([t for t in templates.templates if t.on_pairs == on] for on in (False, True))
        return cls(text, templates, *map(Dictionary.empty, by_kind))

    @classmethod
    def for_corpus(cls, corpus: Corpus, features: str, without: tuple[str, ...]) -> "Extractor":
        """With no predicates yet. A preset's templates on a missing POS column are left out."""
        text = template_text(features)
        templates = parse_templates(text, features).without(without)
        if features in preset_names() and corpus.position("pos") is None:
            usable = [t for t in templates.templates if all(a.column != "pos" for a in t.atoms)]
            if dropped := len(templates.templates) - len(usable):
                log.info("no POS column, so %d templates of %s are left out", dropped, features)
            templates = templates.keeping(usable)
        for template in templates.templates:
            for atom in template.atoms:
                position = corpus.position(atom.column)
                if position in (None, corpus.position("label")):
                    cause = "does not exist" if position is None else "holds the labels"
                    cause = f"column {atom.column} {cause} in {corpus.source}"
                    raise InputError(cause, features, template.line)
        return cls.blank(text, templates)

    @property
    def columns(self) -> list[str]:
        return sorted({a.column for template in self.templates.templates for a in template.atoms})

    def extract(self, corpus: Corpus) -> Features:
        return Features(self.nodes.look_up(corpus), self.edges.look_up(corpus), corpus.offsets)

    def extended(self, corpus: Corpus) -> tuple["Extractor", Features]:
        """Take in a training corpus. Ids given out before stay as they are."""
        nodes, node_ids = self.nodes.extended(corpus)
        edges, edge_ids = self.edges.extended(corpus)
        return replace(self, nodes=nodes, edges=edges), Features(node_ids, edge_ids, corpus.offsets)

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        lines = [template.line for template in self.templates.templates]
        header: dict[str, Any] = {"text": self.text, "lines": lines}
        arrays: Arrays = {}
        for kind in _KINDS:
            dictionary = getattr(self, kind)
            header[kind] = dictionary.strings
            arrays |= {f"{kind}.origin": dictionary.origin, f"{kind}.values": dictionary.values}
        return header, arrays

    @classmethod
    def restored(cls, header: dict[str, Any], arrays: Arrays) -> "Extractor":
        """Kernels check no bounds, so whatever would index wrongly is a ValueError here."""
        parsed = parse_templates(header["text"], "its templates")
        templates = parsed.keeping(t for t in parsed.templates if t.line in header["lines"])
        extractor = cls.blank(header["text"], templates)
        dictionaries = {}
        for kind in _KINDS:
            empty, strings = getattr(extractor, kind), header[kind]
            origin, values = arrays[f"{kind}.origin"], arrays[f"{kind}.values"]
            if not (
                isinstance(strings, list)
                and {*map(type, strings)} == {str}
                and (origin.dtype, values.dtype, origin.ndim) == (np.uint16, np.int32, 1)
                and values.shape == (len(origin), empty.values.shape[1])
                and np.all(origin < len(empty.templates))
                and np.all((values >= 0) & (values < len(strings)))
            ):
                raise ValueError("its predicates do not fit its templates")
            dictionaries[kind] = Dictionary(empty.templates, origin, values, strings)
        return cls(extractor.text, templates, **dictionaries)


def save_features(folder: Path, extractor: Extractor, features: Features) -> None:
    for kind in _KINDS:
        with atomic.writing(folder / f"{kind}.npy") as stream:
            np.save(stream, getattr(features, kind))
    header, arrays = extractor.stored()
    FEATURES_FORMAT.write(folder / "predicates.bin", header, arrays | {"offsets": features.offsets})


def load_features(folder: Path) -> tuple[Extractor, Features]:
    # Copy-on-write maps count as writable; read-only ones would make numba compile a second time.
    nodes, edges = (np.asarray(np.load(folder / f"{kind}.npy", mmap_mode="c")) for kind in _KINDS)
    with FEATURES_FORMAT.reading(folder / "predicates.bin") as (header, arrays):
        return Extractor.restored(header, arrays), Features(nodes, edges, arrays["offsets"])
