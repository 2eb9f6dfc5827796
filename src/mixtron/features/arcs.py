"""Features of arcs. Each cell of a template says whose it is: `pos[0]@head word[-1]@dep`.

A template is split by role, and each token gets a 32-bit key for each part. A feature's hash is the
exclusive or of its parts' keys (tabulation hashing), so the n^2 arcs need no stored features.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mixtron.config.limits import require_memory
from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError
from mixtron.features.keys import KeyMaker, KeyPlan
from mixtron.features.templates import ARC_ROLES, Template, TemplateSet

ROOT = "\0root"
HEAD, DEPENDENT, THIRD = range(3)  # THIRD is the token between, or the sibling


class ArcFeatures(NamedTuple):
    """A corpus's keys [node, part, template] by kind of template. A sentence's root comes first."""

    heads: np.ndarray  # those that look at the head alone
    dependents: np.ndarray
    arcs: np.ndarray
    between: np.ndarray
    siblings: np.ndarray  # sibling and dependent
    families: np.ndarray  # head, sibling and dependent
    offsets: np.ndarray  # of the nodes


_KINDS = ArcFeatures._fields[:-1]


def _kind(template: Template) -> str:
    roles = {atom.anchor for atom in template.atoms}
    if "sibling" in roles:
        return "families" if "head" in roles else "siblings"
    if "between" in roles:
        return "between"
    return "arcs" if len(roles) == 2 else "heads" if "head" in roles else "dependents"


@dataclass(frozen=True)
class ArcTemplates:
    """A parser's templates, grouped by the fields of `ArcFeatures` that they fill."""

    by_kind: dict[str, list[Template]]

    @classmethod
    def of(cls, templates: TemplateSet, order: int) -> "ArcTemplates":
        """Check and group templates. Those on siblings are kept only at order 2."""
        by_kind: dict[str, list[Template]] = {kind: [] for kind in _KINDS}
        for template in templates.templates:
            roles = {atom.anchor for atom in template.atoms}
            columns = {atom.column for atom in template.atoms}
            if template.on_pairs or not roles <= {*ARC_ROLES} or {"between", "sibling"} <= roles:
                cause = "a parser's cells end in @head, @dep, and one of @between and @sibling"
                raise InputError(cause, templates.source, template.line)
            if not columns <= {"word", "pos", "xpos"}:
                raise InputError(
                    "a parser's columns are word, pos and xpos", templates.source, template.line
                )
            if order == 2 or "sibling" not in roles:
                by_kind[_kind(template)].append(template)
        return cls(by_kind)

    def __len__(self) -> int:
        return sum(map(len, self.by_kind.values()))

    def bytes_for(self, corpus: Corpus) -> int:
        """Give the size of a corpus's features: three keys a template, for each word and root."""
        return 12 * (corpus.tokens + len(corpus)) * len(self)

    def extract(self, corpus: Corpus) -> ArcFeatures:
        """Compute the key of each template's parts at every node of a corpus."""
        rooted, needed = _with_roots(corpus), self.bytes_for(corpus)
        require_memory(
            needed,
            f"finding the arcs' features in {corpus.source}",
            lambda room: (
                f"split it into parts of at most {corpus.tokens * room // needed:,} tokens"
            ),
        )
        parts = [part for kind in _KINDS for part in _parts(self.by_kind[kind])]
        arrays = [
            np.empty((rooted.tokens, 3, len(self.by_kind[kind])), np.uint32) for kind in _KINDS
        ]
        ends = np.cumsum([3 * len(self.by_kind[kind]) for kind in _KINDS])
        for nodes, keys in KeyMaker(KeyPlan(parts), rooted).chunks():
            for array, own in zip(
                arrays, np.split(keys >> np.uint64(32), ends, axis=1), strict=False
            ):
                array[nodes] = own.reshape(array[nodes].shape)
        return ArcFeatures._make([*arrays, rooted.offsets])


def _parts(templates: Sequence[Template]) -> list[Template]:
    """Split templates by role: all the heads' parts, then the dependents', then the thirds'."""
    return [
        replace(
            template,
            atoms=tuple(
                replace(atom, anchor="") for atom in template.atoms if atom.anchor in roles
            ),
            pattern=(*template.pattern, roles[0]),
        )
        for roles in (["head"], ["dep"], ["between", "sibling"])
        for template in templates
    ]


def _with_roots(corpus: Corpus) -> Corpus:
    starts, offsets = corpus.offsets[:-1], corpus.offsets + np.arange(len(corpus) + 1)
    table = [
        Column([*c.types, ROOT], np.insert(c.codes, starts, len(c.types))) for c in corpus.table
    ]
    return replace(corpus, table=table, offsets=offsets)
