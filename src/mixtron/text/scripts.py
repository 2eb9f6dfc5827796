"""These patterns find characters as readers see them, and the scripts without spaces."""

from collections.abc import Iterable, Sequence

import regex

# Unicode's line breaking marks Thai, Lao, Burmese, Khmer and their kin as needing a dictionary.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Word_Break=Katakana}\p{Line_Break=Complex_Context}\p{Tibetan}]"
# A grapheme cluster, with the few vowel signs that Unicode leaves out of it, such as Burmese ones.
CHARACTER = r"(?>\X\p{M}*)"

characters = regex.compile(CHARACTER).findall
# The parts that a text has however it is cut into tokens: spaced words, and other characters.
pieces = regex.compile(rf"(?V1)(?:[\p{{L}}\p{{N}}--{UNSPACED}]\p{{M}}*)+|(?!\s){CHARACTER}").findall

has_unspaced, _HAS_LETTER = regex.compile(UNSPACED).search, regex.compile(r"\p{L}").search


def is_unspaced(words: Sequence[str], counts: Iterable[int]) -> bool:
    """Tell whether most of these words are in a script without spaces, given each one's count."""
    if not has_unspaced("".join(words)):  # every training asks, and most need go no further
        return False
    pairs = zip(words, counts, strict=True)
    return sum(n if has_unspaced(w) else -n for w, n in pairs if _HAS_LETTER(w)) > 0
