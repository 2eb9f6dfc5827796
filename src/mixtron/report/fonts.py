"""Finding fonts for the characters in a figure that matplotlib's own font lacks."""

import logging
from functools import cache
from itertools import chain, groupby

from matplotlib import font_manager
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ft2font import FaceFlags, FT2Font
from matplotlib.text import Text

from mixtron.report.latex import romanised

log = logging.getLogger(__name__)


def make_legible(figure: Figure) -> None:
    """Give each text the installed fonts that it needs, and transliterate what none of them has."""
    tick_labels = {
        axis: axis.get_major_formatter().format_ticks([*axis.get_majorticklocs()])
        for axis in figure.findobj(Axis)
    }
    texts = figure.findobj(Text)
    written = "".join(chain([text.get_text() for text in texts], *tick_labels.values()))
    default = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    families, missing = _fonts_for(frozenset(_lacks(default, {*written} - {"\n"})))
    for axis, labels in tick_labels.items():  # or drawing would put the old labels back
        if missing & {*"".join(labels)}:
            axis.set_ticks(axis.get_majorticklocs(), [_spelled(each, missing) for each in labels])
    for text in figure.findobj(Text):
        text.set(text=_spelled(text.get_text(), missing), family=[default.family_name, *families])
    if missing:
        _warn_once()


def _spelled(text: str, missing: set[str]) -> str:
    runs = groupby(text, missing.__contains__)
    return "".join(romanised("".join(run)) if lost else "".join(run) for lost, run in runs)


def _lacks(font: FT2Font, characters: set[str]) -> set[str]:
    return {character for character in characters if not font.get_char_index(ord(character))}


@cache
def _fonts_for(characters: frozenset[str]) -> tuple[list[str], set[str]]:
    """Return font families that have these characters, and the characters that none has."""
    families, missing = [], set(characters)
    # The system is asked, since matplotlib's stored list lacks fonts that were installed after it.
    paths = font_manager.findSystemFonts() if missing else []
    for path in sorted(paths, key=lambda path: ("Sans" not in path, "Regular" not in path, path)):
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):  # a damaged font is no reason to lose the figure
            continue
        drawable = font.scalable and FaceFlags.COLOR not in font.face_flags
        if drawable and (still_missing := _lacks(font, missing)) != missing:
            font_manager.fontManager.addfont(path)
            families.append(font.family_name)
            missing = still_missing
    return families, missing


@cache
def _warn_once() -> None:
    log.warning(
        "no installed font has every character of your names, so figures spell some in Latin"
        " letters; install the Noto fonts, and Symbola for emoji (on Debian: fonts-noto-core,"
        " fonts-noto-cjk, fonts-symbola)"
    )
