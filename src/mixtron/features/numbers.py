"""Cells that templates read as numbers, as in `3[0].as_number`. They scale their predicates."""

import logging
import math
import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from mixtron.config.limits import LARGEST_NUMBER
from mixtron.corpus.table import Corpus
from mixtron.errors import InputError
from mixtron.features.attributes import AS_NUMBER
from mixtron.features.templates import Template, TemplateSet
from mixtron.features.values import Values, View
from mixtron.storage.mapped import large_array

log = logging.getLogger(__name__)

_DECIMAL = re.compile(r"_|[-+]?\d*\.?\d+([eE][-+]?\d+)?")
_MANY_NUMBERS = 20  # fewer different ones may well be names of classes


def numbers_of(templates: Sequence[Template], corpus: Corpus) -> np.ndarray:
    """Multiply the numbers that each template reads at each token, as [token, template].

    Beyond the sentence a cell counts as 1, since its predicate then says only where that ends.
    """
    numbers = large_array((corpus.tokens, len(templates)), np.float32)
    tokens, lengths = np.arange(corpus.tokens), np.diff(corpus.offsets)
    starts, ends = (np.repeat(own, lengths) for own in (corpus.offsets[:-1], corpus.offsets[1:]))
    values = Values([], corpus)
    of_types = cache(lambda view: _parsed(values, view, corpus))
    for k, template in enumerate(templates):
        product = np.ones(corpus.tokens)
        for atom in (atom for atom in template.atoms if atom.is_number):
            at = tokens + atom.offset
            is_within = (starts <= at) & (at < ends)
            codes = corpus.column(atom.column).codes[at[is_within]]
            product[is_within] *= of_types((atom.column, atom.steps[:-1]))[codes]
        for token in np.flatnonzero(np.abs(product) > LARGEST_NUMBER)[:1].tolist():
            cause = "{}:{} multiplies numbers to over {:g}".format(*template.place, LARGEST_NUMBER)
            raise InputError(cause, *corpus.place(token))
        numbers[:, k] = product
    return numbers


def _parsed(values: Values, view: View, corpus: Corpus) -> np.ndarray:
    """Read the number of each of a column's types, or refuse by line."""
    texts, column = values.texts_of(view), corpus.column(view[0])
    numbers = np.fromiter(map(_number, texts), float, len(texts))
    for code in np.flatnonzero(~(np.abs(numbers) <= LARGEST_NUMBER)):
        cause = f"column {view[0]} holds {texts[code]!r:.30}, where a number within"
        cause += f" ±{LARGEST_NUMBER:g} was expected; write `_` for one that is missing"
        raise InputError(cause, *corpus.first_place(column, column.types[code]))
    return numbers


def _number(text: str) -> float:
    try:
        return 0.0 if text in ("", "_") else float(text)
    except ValueError:
        return math.nan


def warn_of_numbers_as_text(templates: TemplateSet, corpus: Corpus) -> None:
    """Point out a column of many fractions that a template reads as so many different names."""
    atoms = [(atom, template) for template in templates.templates for atom in template.atoms]
    meant = {atom.column for atom, _ in atoms if atom.is_number}
    for atom, template in atoms:
        if atom.steps or atom.column in meant or corpus.position(atom.column) is None:
            continue
        cells = corpus.column(atom.column).types
        are_numbers = len(cells) > _MANY_NUMBERS and all(map(_DECIMAL.fullmatch, cells))
        if are_numbers and any("." in cell for cell in cells):
            cause = f"column {atom.column} holds numbers, and is read as text"
            log.warning("%s:%d: %s; write %s.%s", *template.place, cause, atom, AS_NUMBER)
            return
