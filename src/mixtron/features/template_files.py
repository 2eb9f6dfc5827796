"""The text of a preset or template file, with all that it includes written out."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from mixtron.config.limits import MAX_CONFIG_CHARACTERS
from mixtron.corpus.text import read_text
from mixtron.errors import InputError, unknown

PRESETS = Path(__file__).parent / "presets"
FROZEN_INPUTS: dict[str, str] = {}  # the texts, and lexicons' checksums, that runs were named by
# A comment that says where the next lines were written. With no file, that is the outermost one.
ORIGIN = re.compile(r"#<< line (?P<line>[0-9]{1,9})(?: of (?P<file>.+))?")

_INCLUDE = re.compile(r"\s*include:?\s+(?P<name>[^#\[]+?)\s*(#.*)?")
_HEADING = re.compile(r"\s*\[[\w-]+\]\s*(#.*)?")


@cache
def preset_names() -> list[str]:
    """List the presets that ship with the package."""
    return sorted(path.stem for path in PRESETS.glob("*.txt"))


def frozen_text(features: str) -> str:
    """Return the text of a preset or file, and have this process use that text from now on."""
    return FROZEN_INPUTS.setdefault(features, template_text(features))


def template_text(features: str) -> str:
    """Return the text of a preset, or of a file."""
    return FROZEN_INPUTS[features] if features in FROZEN_INPUTS else _written_out(features, ())


def _written_out(name: str, within: tuple[Path, ...]) -> str:
    path = PRESETS / f"{name}.txt" if name in preset_names() else Path(name)
    if re.fullmatch(r"[\w-]{1,100}", name) and not path.exists():
        raise InputError(unknown("feature preset or file", name, preset_names()))
    if path.resolve() in within:
        raise InputError("it includes itself", name)
    text = ""
    for line in _lines(name, read_text(path), (*within, path.resolve())):
        if len(text := f"{text}{line}\n") > MAX_CONFIG_CHARACTERS + 1:
            raise InputError(
                f"with its includes it has over {MAX_CONFIG_CHARACTERS:,} characters", name
            )
    return text[:-1]


def _lines(name: str, text: str, within: tuple[Path, ...]) -> Iterator[str]:
    own_file, heading = f" of {name}" * (len(within) > 1), ""
    for number, line in enumerate(text.split("\n"), 1):
        if not (include := _INCLUDE.fullmatch(line)):
            heading = line if _HEADING.fullmatch(line) else heading
            yield line
            continue
        other = include["name"].strip("\"'")
        other = other if other in preset_names() else str(Path(name).parent / other)
        try:
            included = _written_out(other, within)
        except InputError as error:
            raise InputError(f"cannot include: {error}", name, number) from error
        yield from (f"#<< line 1 of {other}", included, f"#<< line {number}{own_file}", heading)
