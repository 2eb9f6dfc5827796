"""Escaping text for LaTeX, so that it compiles and can be read under any engine and any font.

pdfLaTeX stops at a character that it does not know, and XeLaTeX and LuaLaTeX silently drop one that
the font lacks. So such a word is written with a transliteration, and TeX chooses between the two.
"""

import re
import unicodedata

from anyascii import anyascii

_SPECIAL = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "*": "{*}",
        "±": r"$\pm$",
        "²": r"$^2$",
        "†": r"$^\dagger$",
    }
)
# What every engine sets in its default font: ASCII, and most of Latin-1 and Latin Extended-A.
_SAFE = " -~±²†§°–—‘’“”…À-ÏÑ-Ýß-ïñ-ýÿ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİıĴ-ķĹ-ľŁ-ňŌ-ťŨ-űŴ-žȘ-ț"  # noqa: RUF001
_CONTROL = "\x00-\x1f\x7f-\x9f"  # which TeX cannot even read
_RUNS = re.compile(f"([{_SAFE}]+)|([{_CONTROL}]+)|[^{_SAFE}{_CONTROL}]+")
_DEFINITIONS = [
    r"% \mixtronword{word}{transliteration} sets the word if the engine is XeLaTeX or LuaLaTeX and",
    r"% the font has all its characters. Define it in your preamble to choose otherwise.",
    r"\providecommand\mixtronlacks[1]{\ifx\relax#1\else"
    r"\iffontchar\font`#1 \else+1\fi\expandafter\mixtronlacks\fi}",
    r"\providecommand\mixtronword[2]{\ifnum\numexpr0"
    r"\ifdefined\Umathchar\mixtronlacks#1\relax\else+1\fi\relax>0 #2\else#1\fi}",
]


def escape(text: str) -> str:
    """Write text as LaTeX source. The result may need its `definitions`."""
    return _RUNS.sub(_escape_run, unicodedata.normalize("NFC", text))


def _escape_run(run: re.Match[str]) -> str:
    safe, control = run.groups()
    if safe:
        return safe.translate(_SPECIAL)
    spelled = romanised(run[0]).translate(_SPECIAL)
    return spelled if control else rf"\mixtronword{{{run[0]}}}{{{spelled}}}"


def definitions(source: str) -> list[str]:
    """List the lines that must come before this escaped text."""
    return _DEFINITIONS if r"\mixtronword" in source else []


def romanised(text: str) -> str:
    """Transliterate text, or give its code points if that would leave nothing to read."""
    spelled = anyascii(text)
    if spelled.strip() and spelled.isprintable():
        return spelled
    return "".join(f"<U+{ord(character):04X}>" for character in text)
