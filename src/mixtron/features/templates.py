"""Feature templates: our language, CRF++'s and Wapiti's, parsed to the same thing.

A template yields one *predicate* per token, and a feature is a predicate paired with a label.
"""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

from mixtron.config.limits import MAX_TEMPLATES
from mixtron.errors import InputError, unknown
from mixtron.features.attributes import AS_NUMBER, ATTRIBUTES
from mixtron.features.expressions import (
    EXPRESSION,
    EXPRESSION_FORMS,
    expression_function,
    macro_function,
)
from mixtron.features.mentions import ANCHORS
from mixtron.features.template_files import ORIGIN, preset_names

MAX_OFFSET = 100
MAX_ATOMS = 16
ARC_ROLES = ("head", "dep", "between", "sibling")

_GROUP = re.compile(r"\[([\w-]+)\]")
_ATOM = re.compile(
    r"(?P<column>\w{1,40})\[(?P<offset>[+-]?[0-9]{1,9})\]"
    r"(@(?P<anchor>\w+))?(?P<steps>(\.[^.]+)*)"
)
_STEP = re.compile(r"(\w+)(?:\(([0-9]{1,3})\))?")
_CRFPP_LINE = re.compile(r"[UB][^\s\[%]*($|:|%)|[UBub][^\[#]*%[xtmXTM]\[|[UB] *%|\*")
_CRFPP_CONSTANT = re.compile(r"([UBub*]:?[0-9]*)(\s+#.*)?")  # with no macro, and perhaps a comment
_CRFPP_MACRO = re.compile(
    r'%([xtmXTM])\[ *([+-]?[0-9]{1,9}) *, *([0-9]{1,9}) *(?:, *("(?:[^"\\]|\\.)*") *)?\]'
)

Step = tuple[str, int]  # an attribute's name, and its size or 0


@dataclass(frozen=True)
class Atom:
    """An attribute of one cell, `offset` tokens from the current one."""

    column: str
    offset: int
    steps: tuple[Step, ...] = ()
    anchor: str = ""  # what it counts from, if not that token; see mentions.py and arcs.py

    @property
    def is_number(self) -> bool:
        """Whether its value scales the predicate, and is no part of its name."""
        return (AS_NUMBER, 0) in self.steps

    def __str__(self) -> str:
        steps = "".join(f".{name}({size})" if size else f".{name}" for name, size in self.steps)
        return f"{self.column}[{self.offset}]{self.anchor and '@'}{self.anchor}{steps}"


@dataclass(frozen=True)
class Template:
    """Some cells whose values together make a predicate."""

    atoms: tuple[Atom, ...]
    pattern: tuple[str, ...]  # the text round the atoms' values; equal patterns share predicates
    on_pairs: bool  # joined with the previous label as well as the current one
    group: str
    line: int  # of the whole text, with what it includes
    place: tuple[str, int] = ("", 0)  # the preset or file, and the line, where it was written

    @property
    def is_of_a_preset(self) -> bool:
        """Whether it comes from a preset, and so is left out where it does not suit a corpus."""
        return self.place[0] in preset_names()

    def name(self, values: Iterable[str]) -> str:
        """Write a predicate, given the values of the atoms."""
        pieces = zip(self.pattern, [*values, ""], strict=True)
        return "".join(text + value for text, value in pieces)


@dataclass(frozen=True)
class TemplateSet:
    """The templates of a preset or file."""

    templates: tuple[Template, ...]
    transitions: bool  # False for a CRF++ file with no bare `B` line
    source: str

    @property
    def groups(self) -> list[str]:
        """The names of its groups, in order."""
        return list(dict.fromkeys(template.group for template in self.templates))

    @cached_property
    def reads_numbers(self) -> bool:
        """Whether any template reads a cell as a number."""
        return any(atom.is_number for template in self.templates for atom in template.atoms)

    def without(self, groups: Iterable[str]) -> "TemplateSet":
        """Leave out some feature groups."""
        dropped = set(groups)
        for group in sorted(dropped.difference(self.groups)):
            raise InputError(unknown("feature group", group, self.groups), self.source)
        return self.keeping(t for t in self.templates if t.group not in dropped)

    def keeping(self, templates: Iterable[Template]) -> "TemplateSet":
        """Make a set of only these templates, of which there must be one."""
        kept = tuple(templates)
        if not kept:
            raise InputError("no template is left to make features from", self.source)
        return TemplateSet(kept, self.transitions, self.source)


def parse_templates(text: str, source: str) -> TemplateSet:
    """Parse a template file's text, or refuse it by line."""
    templates: list[Template] = []
    group, file, shift = "", source, 0
    all_crfpp, bare_bigram = True, False
    for number, raw in enumerate(text.split("\n"), 1):
        line, place, found = raw.strip(), (file, number + shift), []
        try:
            if origin := ORIGIN.fullmatch(line):
                group, file, shift = "", origin["file"] or source, int(origin["line"]) - number - 1
            elif (constant := _CRFPP_CONSTANT.fullmatch(line)) or _CRFPP_LINE.match(line):
                if "%" not in line and _ATOM.search(line.partition("#")[0]):
                    _warn_of_a_constant(*place)
                found = _crfpp_templates(constant[1] if constant else line, group, number)
                bare_bigram |= any(each.on_pairs and not each.atoms for each in found)
                found = [each for each in found if each.atoms or not each.on_pairs]
            elif heading := _GROUP.fullmatch(line.partition("#")[0].strip()):
                group = heading[1]
            elif line.partition("#")[0]:
                found, all_crfpp = [_own_template(line, group or f"line-{place[1]}", number)], False
        except ValueError as error:
            raise InputError(str(error), *place) from error
        templates += (replace(template, place=place) for template in found)
        if len(templates) > MAX_TEMPLATES:
            raise InputError(f"more than {MAX_TEMPLATES} templates", *place)
    if not templates:
        raise InputError("there are no templates in this file", source)
    return TemplateSet(tuple(templates), bare_bigram or not all_crfpp, source)


@cache
def _warn_of_a_constant(file: str, line: int) -> None:
    cause = "this is read as CRF++'s, and so ignores its cells; start a bag's name in lower case"
    logging.getLogger(__name__).warning("%s:%d: %s", file, line, cause)


def _crfpp_templates(line: str, group: str, number: int) -> list[Template]:
    """Parse a line of CRF++ or Wapiti. Wapiti's `*` stands for both a `U` and a `B` line."""
    pieces = _CRFPP_MACRO.split(line)
    pattern = tuple(pieces[::5])
    if any("%" in text for text in pattern):
        cause = 'a macro must look like %x[row,column], or %t or %m[row,column,"expression"]'
        raise ValueError(f"{cause}, in {line!r:.60}")
    atoms = _checked([_macro(*pieces[at : at + 4]) for at in range(1, len(pieces), 5)])
    kinds = {"u": [False], "b": [True], "*": [False, True]}[line[0].lower()]
    group = group or line.partition(":")[0]
    return [Template(atoms, pattern, on_pairs, group, number) for on_pairs in kinds]


def _macro(letter: str, row: str, column: str, expression: str | None) -> Atom:
    """Turn a macro into an atom. A capital letter asks for its result in lower case."""
    if (letter in "xX") == bool(expression):
        raise ValueError(f"%{letter} takes {'no' if expression else 'an'} expression in quotes")
    steps = [f"%{letter.lower()}{expression}"] if expression else []
    for step in steps:
        macro_function(step)  # refuses a bad expression here, where the line is known
    steps += ["lower"] * letter.isupper()
    return Atom(str(int(column)), int(row), tuple((step, 0) for step in steps))


def _own_template(line: str, group: str, number: int) -> Template:
    """Parse `[pair:] [bag:] atoms`. Templates of one bag share their predicates."""
    # An expression may hold any character, so it is set aside, and an empty one keeps its place.
    expressions = (match[0] for match in EXPRESSION.finditer(line))
    line = EXPRESSION.sub(r'\g<name>("")', line).partition("#")[0].strip()
    words = line.replace(":", ": ").split()
    on_pairs = words[0] == "pair:"
    words = words[on_pairs:]
    bag = words.pop(0) if words and re.fullmatch(r"[\w-]+:", words[0]) else None
    if not words:
        raise ValueError(f"`{line:.40}` must be followed by a template")
    atoms = _checked([] if words == ["bias"] else [_atom(word, expressions) for word in words])
    pattern = [f"{' ' * (index > 0)}{atom}=" for index, atom in enumerate(atoms)] or ["bias"]
    if bag:
        pattern = [bag, *[" "] * (len(atoms) - 1)]
    if atoms:
        pattern.append("")  # what follows the last value
    return Template(atoms, tuple(pattern), on_pairs, group, number)


def _atom(text: str, expressions: Iterator[str]) -> Atom:
    match = _ATOM.fullmatch(text)
    if not match:
        raise ValueError(f"expected something like word[-1] or word[0].lower, found {text!r:.60}")
    steps = []
    for step in match["steps"].split(".")[1:]:
        if EXPRESSION.fullmatch(step):
            steps.append((next(expressions), 0))
            expression_function(steps[-1][0])  # refuses a bad one here, where the line is known
            continue
        parts = _STEP.fullmatch(step)
        name, size = (parts[1], int(parts[2] or 0)) if parts else (step, 0)
        if name not in ATTRIBUTES:
            raise ValueError(unknown("attribute", name, [*ATTRIBUTES, *EXPRESSION_FORMS]))
        if ATTRIBUTES[name].takes_length != (size > 0):
            raise ValueError(
                f"write {name}(3), with a length" if size == 0 else f"write {name} alone"
            )
        steps.append((name, size))
    if match["anchor"] not in (None, *ANCHORS, *ARC_ROLES):
        raise ValueError(unknown("mention", match["anchor"], [*ANCHORS, *ARC_ROLES]))
    if (AS_NUMBER, 0) in (steps if match["anchor"] else steps[:-1]):
        raise ValueError(f"{AS_NUMBER} must come last, and takes no @")
    return Atom(match["column"].lower(), int(match["offset"]), tuple(steps), match["anchor"] or "")


def _checked(atoms: list[Atom]) -> tuple[Atom, ...]:
    if len(atoms) > MAX_ATOMS:
        raise ValueError(f"a template may join at most {MAX_ATOMS} cells")
    if any(abs(atom.offset) > MAX_OFFSET for atom in atoms):
        raise ValueError(f"a template may look at most {MAX_OFFSET} tokens away")
    return tuple(atoms)
