"""Words are compared in these forms. Output keeps the input's own spelling."""

from functools import partial
from unicodedata import normalize

# The normal form in which every model and lexicon reads words: an accent is part of its letter.
composed = partial(normalize, "NFC")

_PLAIN = str.maketrans("\N{RIGHT SINGLE QUOTATION MARK}\N{HYPHEN}\N{NON-BREAKING HYPHEN}", "'--")


def plain(text: str) -> str:
    """Put ASCII's apostrophe and hyphen in place of the typographer's. The length stays."""
    return text.translate(_PLAIN)


def folded(text: str) -> str:
    """Give the form that all cases of a text share, by Unicode's caseless matching.

    Turkish pairs its dotted and dotless i with other capitals than English does. The language is
    not known, so all four letters become i.
    """
    if text.isascii():
        return text.lower()
    text = plain(normalize("NFD", text).casefold())
    return composed(text.replace("i\u0307", "i").replace("\u0131", "i"))
