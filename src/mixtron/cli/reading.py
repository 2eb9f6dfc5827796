"""Every command that reads a corpus shares these options, which say how to read it."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any

from typer import Option

from mixtron.corpus.formats import FORMATS
from mixtron.corpus.options import ReadOptions, read_options
from mixtron.errors import InputError

# For each field of ReadOptions: its type on the command line, its placeholder and its help.
_OPTIONS: dict[str, tuple[Any, str | None, str]] = {
    "format": (str, "NAME", f"One of {', '.join(FORMATS)}."),
    "encoding": (str, "NAME", "Of the input; UTF-8 by default."),
    "word_column": (str, "COLUMN", "A position from 0, or a name such as FORM."),
    "label_column": (str, "COLUMN", "Likewise, or a key in MISC; by default the last, or UPOS."),
    "pos_column": (str, "COLUMN", "By default the one after the word; or none."),
    "xpos_column": (str, "COLUMN", "A parser's fine tags; by default XPOS; or none."),
    "head_column": (str, "COLUMN", "The heads, in a file that does not name them."),
    "deprel_column": (str, "COLUMN", "The labels of the arcs, likewise."),
    "sentence_column": (str, "COLUMN", "Ids, where a change starts a sentence; or none."),
    "separator": (str, "NAME", "tab, space, comma or semicolon; detected."),
    "tag_separator": (str, "CHARACTER", "Of the format inline; / by default."),
    "comments": (bool, None, "Whether # starts a comment; detected."),
    "skip_lines": (int, "N", "Lines of title before the data; detected."),
    "skip_malformed": (bool, None, "Leave out malformed sentences, and count them."),
    "label_names": (str, "A,B,...", "What the labels 0, 1, ... stand for."),
    "label_cut": (str, "REGEX", "Cut its matches out of each label."),
    "label_map": (list[str], "OLD=NEW", "Rename a label or a span type; =O drops it. Repeatable."),
}


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these options in place of its parameter `reading`, which then holds them."""

    @wraps(command)
    def with_options(**arguments: Any) -> None:
        reading = _gathered(**{name: arguments.pop(name) for name in _OPTIONS})
        command(**arguments, reading=reading)

    parameters = [p for p in signature(command).parameters.values() if p.name != "reading"]
    for name, (kind, metavar, text) in _OPTIONS.items():
        flags = ["--skip-malformed"] * (name == "skip_malformed")  # with no --no- form
        option = Option(None, *flags, metavar=metavar, help=text, show_default=False)
        parameters.append(
            Parameter(name, Parameter.KEYWORD_ONLY, default=option, annotation=kind | None)
        )
    with_options.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_options


def _gathered(label_names: str | None, label_map: list[str] | None, **others: Any) -> ReadOptions:
    for pair in label_map or ():
        if "=" not in pair:
            raise InputError(f"--label-map takes OLD=NEW, not {pair!r}")
    mapping = dict(pair.rsplit("=", 1) for pair in label_map) if label_map else None
    names = [name.strip() for name in label_names.split(",")] if label_names else None
    return read_options(label_names=names, label_map=mapping, **others)
