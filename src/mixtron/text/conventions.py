"""How a model's training corpus cut and spelled its words, judged by the words that it knows.

Without evidence to the contrary, words are cut as in the Penn Treebank and spelled as they are.
The thresholds lie between the shares that models of EWT, the WSJ, Brown, WNUT-17 and the CoNLL
corpora have.
"""

import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

import regex

# What a corpus may write in place of a token, the closest first.
_STAND_INS = {
    "(": ["-LRB-"],
    ")": ["-RRB-"],
    "[": ["-LSB-", "-LRB-", "("],
    "]": ["-RSB-", "-RRB-", ")"],
    "{": ["-LCB-", "-LRB-", "("],
    "}": ["-RCB-", "-RRB-", ")"],
    "\N{EM DASH}": ["--", "-"],
    "\N{EN DASH}": ["--", "-"],
    "\N{HORIZONTAL ELLIPSIS}": ["..."],
}
_QUOTES = {
    '"\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}„«»': (
        ["``", '"', "\N{LEFT DOUBLE QUOTATION MARK}"],
        ["''", '"', "\N{RIGHT DOUBLE QUOTATION MARK}"],
    ),
    "'\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}": (["`", "'"], ["'"]),
}
_OPENERS = {"(", "[", "{", "-LRB-", "-LSB-", "-LCB-", "``", "`", "--"}
_PLAIN = str.maketrans("\N{RIGHT SINGLE QUOTATION MARK}\N{HYPHEN}\N{NON-BREAKING HYPHEN}", "'--")
_INVISIBLE = regex.compile("[\N{SOFT HYPHEN}\N{ZERO WIDTH SPACE}\u200e\u200f\u2060\ufeff]")

CLITIC = regex.compile(r"(?i)(?<=[\w.])(n't|'(s|re|ve|ll|d|m))$")


def plain(text: str) -> str:
    """Put ASCII's apostrophe and hyphen in place of the typographer's. The length stays."""
    return text.translate(_PLAIN)


class Conventions:
    """The habits of a corpus that has these words: what it splits off, and what it writes."""

    def __init__(self, words: Collection[str]) -> None:
        self.words = frozenset(plain(word).lower() for word in words)
        self._spellings = frozenset(word.lower() for word in words)
        # A corpus that splits at hyphens has them only after a few prefixes, such as non-.
        compounds = [w for w in self.words if regex.fullmatch(r"\p{L}+(-\p{L}+)+", w)]
        first_parts = Counter(word.partition("-")[0] for word in compounds)
        self.splits_hyphens = self.knows("-") and len(first_parts) < 0.004 * len(self.words)
        self.prefixes = {part for part, count in first_parts.items() if count > 1}
        self.splits_slashes = self.knows("/") and self._share(r"^\p{L}+/\p{L}+$") < 0.001
        self.splits_clitics = self.knows("n't") or self._share(CLITIC.pattern) < 0.005
        self.splits_elisions = self.knows("l'") and self.knows("d'")
        self.splits_currency = self._share(r"^\p{Sc}\d") < 0.001
        self.splits_percent = self._share(r"\d%$") < 0.0005
        # Addresses and citations are cut only at spaces, and come one on a line.
        self.is_of_records = self._share(r"\w,$") > 0.05

    def _share(self, pattern: str) -> float:
        """Give the share of the known words that a pattern is found in."""
        matches = filter(regex.compile(pattern).search, self.words)
        return len(list(matches)) / max(len(self.words), 1)

    def knows(self, word: str) -> bool:
        """Tell whether the corpus has this token, in any case."""
        return plain(word).lower() in self.words

    def spelled(self, tokens: Sequence[str], spaces: Sequence[str]) -> list[str]:
        """Write a sentence's tokens as the corpus would, given the white space before each."""
        words = list(tokens)
        for index, token in enumerate(tokens):
            if not (token.isascii() and token.isalnum()):
                # A quote opens if it clings to what follows, and not to a word before it.
                clings = index + 1 < len(tokens) and not spaces[index + 1]
                is_free = bool(spaces[index]) or words[index - 1] in _OPENERS
                words[index] = self._spelling(token, not index or (clings and is_free))
        return words

    def _spelling(self, token: str, opens: bool) -> str:
        """Choose the nearest form of a token that the corpus has, or else its plainest."""
        composed = unicodedata.normalize("NFC", _INVISIBLE.sub("", token) or token)
        choices = [token, composed, plain(composed), *_STAND_INS.get(token, [])]
        choices.append(token.replace("/", r"\/"))
        for quotes, (opening, closing) in _QUOTES.items():
            if len(token) == 1 and token in quotes:
                # Only a corpus in the Treebank's style tells an opening quote from a closing one.
                is_directed = self.knows("``") and not self.knows('"')
                styled = opening if opens else closing
                choices = styled if is_directed else [token, quotes[0], *styled]
        return next((c for c in choices if c.lower() in self._spellings), plain(composed))
