"""The words that a model knows show how its training corpus cut and spelled its words.

Without evidence to the contrary, words are cut as in the Penn Treebank and spelled as they are.
The thresholds lie between the shares that models of EWT, the WSJ, Brown, WNUT-17 and the CoNLL
corpora have.
"""

from collections import Counter
from collections.abc import Collection, Sequence

import regex

from mixtron.text.forms import composed, folded, plain
from mixtron.text.habits import NUMBER, Habits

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
_INVISIBLE = regex.compile(r"(?V1)[\p{Default_Ignorable_Code_Point}--\p{Join_Control}]")

CLITIC = regex.compile(r"(?i)(?<=[\w.])(n't|'(s|re|ve|ll|d|m))$")


class Conventions:
    """Conventions say what a corpus with these words and habits splits off, and what it writes.

    A corpus that came as text with offsets was cut before any word was known. It is cut finely,
    since a span can only be learned if tokens begin and end where it does.
    """

    def __init__(self, words: Collection[str], habits: Habits) -> None:
        self.is_of_offsets = fine = habits.is_of_offsets
        self.has_space_tokens = habits.has_space_tokens
        self.abbreviations = frozenset(habits.abbreviations)
        self._spellings = frozenset(() if fine else (composed(word).lower() for word in words))
        self.words = frozenset(map(folded, self._spellings))
        # A corpus that splits at hyphens has them only after a few prefixes, such as non-.
        compounds = [w for w in self.words if regex.fullmatch(r"\p{L}+(-\p{L}+)+", w)]
        first_parts = Counter(word.partition("-")[0] for word in compounds)
        self.prefixes = {part for part, count in first_parts.items() if count > 1}
        is_cut = {
            "-": self.knows("-") and len(first_parts) < 0.004 * len(self.words),
            "/": self.knows("/") and self._share(r"^\p{L}+/\p{L}+$") < 0.001,
            "'": False,
        }
        self.cut_marks = {mark for mark in is_cut if fine or is_cut[mark]}
        self.splits_clitics = self.knows("n't") or self._share(CLITIC.pattern) < 0.005
        self.splits_elisions = self.knows("l'") and self.knows("d'")
        self.splits_currency = self._share(r"^\p{Sc}\d") < 0.001
        self.splits_percent = self._share(r"\d%$") < 0.0005
        apart = sum(not self.knows(f"{stem}.") and self.knows(stem) for stem in self.abbreviations)
        self.splits_periods = fine or 2 * apart > len(self.abbreviations) > 1
        self.joins_ordinals = self._share(r"^\d+\.$") > (
            0 if NUMBER in self.abbreviations else 0.001
        )
        # Addresses and citations come one on a line, and mostly keep their commas on their words.
        has_commas = self._share(r"\w,$") > 0.05
        self.is_of_records = habits.is_of_records or has_commas
        self.is_cut_at_spaces = has_commas or (self.is_of_records and not (fine or self.knows(",")))

    def _share(self, pattern: str) -> float:
        """Give the share of the known words that a pattern is found in."""
        matches = filter(regex.compile(pattern).search, self.words)
        return len(list(matches)) / max(len(self.words), 1)

    def knows(self, word: str) -> bool:
        """Tell whether the corpus has this token, in any case."""
        return folded(word) in self.words

    def spelled(self, tokens: Sequence[str], spaces: Sequence[str]) -> list[str]:
        """Write a sentence's tokens as the corpus would, given the white space before each."""
        words = list(tokens)
        for index, token in enumerate(() if self.is_of_offsets else tokens):
            if not (token.isascii() and token.isalnum()):
                # A quote opens if it clings to what follows, and not to a word before it.
                clings = index + 1 < len(tokens) and not spaces[index + 1]
                is_free = bool(spaces[index]) or words[index - 1] in _OPENERS
                words[index] = self._spelling(token, not index or (clings and is_free))
        return words

    def _spelling(self, token: str, opens: bool) -> str:
        """Choose the nearest form of a token that the corpus has, or else its plainest."""
        token = " " if token.isspace() else composed(token)
        visible = _INVISIBLE.sub("", token) or token
        choices = [token, visible, plain(visible), *_STAND_INS.get(token, [])]
        choices.append(token.replace("/", r"\/"))
        for quotes, (opening, closing) in _QUOTES.items():
            if len(token) == 1 and token in quotes:
                # Only a corpus in the Treebank's style tells an opening quote from a closing one.
                is_directed = self.knows("``") and not self.knows('"')
                styled = opening if opens else closing
                choices = styled if is_directed else [token, quotes[0], *styled]
        return next((c for c in choices if c.lower() in self._spellings), plain(visible))
