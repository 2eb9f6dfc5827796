"""This module cuts a run of characters without white space into tokens, as a corpus would.

Ready-made tokenisers follow one corpus's conventions, whatever the model was trained on. Even on
EWT, those of NLTK, Moses, syntok, BlingFire and SoMaJo all scored below benchmarks/raw_text.py.
So words are found by Unicode's properties (UAX #29), as the `regex` library has them, and are then
cut further as the corpus would.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate, pairwise

import regex

from mixtron.text.conventions import CLITIC, Conventions
from mixtron.text.forms import composed, plain
from mixtron.text.scripts import CHARACTER, UNSPACED, characters, has_unspaced

_SPACED = rf"[\w--{UNSPACED}]"
_ADDRESS = rf"""
      (?i: https?:// | ftp:// | www\. | mailto: ) [{_SPACED}!-~--[<>"]]* [{_SPACED}/=]
    | {_SPACED} [{_SPACED}.+\-]{{0,63}}+ @ {_SPACED}++ (?: [.\-] {_SPACED}++ )*+
"""
ADDRESS = regex.compile(f"(?xV1) {_ADDRESS}")
_UNIT = regex.compile(f"(?xV1) {_ADDRESS} | {CHARACTER}")
ACRONYM = regex.compile(r"(\p{L}{1,2}\.){2,}")
_AMOUNT = regex.compile(r"\p{Sc}\d")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
# Words that the Penn Treebank and EWT write as two, by the length of the first.
_FUSED = {"cannot": 3, "gonna": 3, "wanna": 3, "gotta": 3, "dont": 2, "didnt": 3, "doesnt": 4}
_CACHED_RUNS = 1 << 14

Extent = tuple[int, int]


@cache
def _piece(apart: str) -> regex.Pattern[str]:
    """Make the pattern of a word or a mark. The letters of the class `apart` stand alone."""
    letters = (
        rf"(?: (?=[\p{{L}}\p{{N}}\p{{Word_Break=ALetter}}--{apart}]) {CHARACTER} \p{{Cf}}* )++"
    )
    return regex.compile(
        rf"""(?xV1)
          {_ADDRESS}
        | (?<!\w) [@\#] (?=\p{{L}}) {_SPACED}++                         # a handle or hashtag
        | (?<![^\w.!?]) [:;=] -? [()DPp] (?!\w)                         # a smiley
        | (?P<word>
            \p{{Cf}}*+ (?: \p{{Sc}} (?=\d) | (?<![\w.]) ['.] (?=\d) )?
            {letters}
            (?:
                (?: ['&_/\-] | [\p{{Word_Break=MidLetter}}--:] | \.- (?=\w) | \.' (?=s\b)
                  | (?<=\d) [\p{{Word_Break=MidNum}}:--;] (?=\d)
                  | (?! (?<=\p{{Ll}}{{2}}) \. \p{{Lu}}\p{{Ll}} ) \. )   # not a forgotten space
                {letters}
            )*+
            (?: (?<=\d) % | \. (?![.\p{{M}}]) )?
          )
        | (?: [.!?]++ | (?P<mark>[*=_+~<>/\#$`'\-]) \g<mark>++ ) \p{{M}}*   # a run of marks
        | {CHARACTER}
        """
    )


class Tokeniser:
    """A tokeniser finds tokens where a corpus with these conventions would have them.

    For a segmenter, which joins them into words, it cuts unspaced text only into `units`:
    addresses and characters.
    """

    def __init__(self, conventions: Conventions, *, units: bool = False) -> None:
        self._corpus, self._units = conventions, units
        # A span may begin anywhere in unspaced text. Without spans, only likely words stand alone.
        self._piece = _piece(UNSPACED if conventions.is_of_offsets else r"[\p{Han}\p{Hiragana}]")
        self.extents = lru_cache(_CACHED_RUNS)(self._extents)

    def _extents(self, run: str, stop: int) -> list[Extent]:
        """Give the start and end of each token. Together they cover the run.

        If the run ends a sentence, its last word is the last that starts before `stop`, else 0.
        """
        if (whole := composed(run)) == run:
            return list(pairwise(accumulate(map(len, self._tokens(run, stop)), initial=0)))
        # Cut the composed text, so that both forms give the same tokens.
        own = characters(run)
        ends = accumulate(len(composed(each)) for each in own)
        in_run = dict(zip(ends, accumulate(map(len, own)), strict=True))
        tokens = self._tokens(whole, len(composed(run[:stop])))
        cuts = {in_run[at] for at in accumulate(map(len, tokens)) if at in in_run}
        return list(pairwise(sorted({0, *cuts, len(run)})))

    def _tokens(self, run: str, stop: int) -> list[str]:
        if self._units and has_unspaced(run):
            return _UNIT.findall(run)
        is_word = run.isascii() and run.isalpha() and run.lower() not in _FUSED  # as most are
        if is_word or self._corpus.is_cut_at_spaces or CLITIC.fullmatch(f"a{plain(run)}", 1):
            return [run]
        pieces, tokens = list(self._piece.finditer(plain(run))), []
        last_word = next((p for p in reversed(pieces) if p["word"] and p.start() < stop), None)
        for piece in pieces:
            text = piece[0]
            if not piece["word"]:
                tokens.append(text)
            elif text.endswith(".") and not self._is_abbreviation(text, piece is last_word):
                tokens += [*self._parts(text[:-1]), "."]
            else:
                tokens += self._parts(text)
        return tokens

    def _is_abbreviation(self, word: str, is_final: bool) -> bool:
        """Tell whether a word's period belongs to it. Within a sentence, that is the likelier."""
        stem, corpus = word[:-1], self._corpus
        if ACRONYM.fullmatch(word):
            return True
        if not _LETTERS.fullmatch(stem):
            is_ordinal = corpus.joins_ordinals and stem.isdecimal()
            return not is_final and (corpus.knows(word) or is_ordinal)
        if is_final:
            return corpus.knows(word) and not corpus.knows(stem) and len(stem) > 1
        is_likely = not corpus.splits_periods and (len(stem) == 1 or not corpus.knows(stem))
        return is_likely or corpus.knows(word)

    def _parts(self, word: str) -> Iterator[str]:
        """Cut off clitics and signs, and cut what is left at its hyphens and slashes."""
        corpus, cut = self._corpus, _FUSED.get(word.lower())
        if cut and corpus.knows("n't") and corpus.knows(word[cut:]) and not corpus.knows(word):
            yield from (word[:cut], word[cut:])
            return
        after: list[str] = []
        while corpus.splits_clitics and (clitic := CLITIC.search(word)):
            if corpus.knows(word) and not corpus.knows(clitic[0]):
                break
            word, after = word[: clitic.start()], [clitic[0], *after]
        if corpus.splits_percent and word.endswith("%"):
            word, after = word[:-1], ["%", *after]
        head, apostrophe, rest = word.partition("'")
        if corpus.splits_elisions and rest and corpus.knows(head + apostrophe):
            yield head + apostrophe
            word = rest
        if corpus.splits_currency and _AMOUNT.match(word):
            yield word[0]
            word = word[1:]
        yield from self._compound(word)
        yield from after

    def _compound(self, word: str) -> list[str]:
        """Cut an unknown word at the marks that the corpus cuts at, but not a date."""
        corpus = self._corpus
        if word.isalnum() or corpus.knows(word) or not any(map(str.isalpha, word)):
            return [word]
        parts = [""]
        for piece in filter(None, regex.split("([-/'])", word)):
            is_prefix = piece == "-" and parts[-1].lower() in corpus.prefixes
            if piece in corpus.cut_marks and not is_prefix:
                parts += [piece, ""]
            else:
                parts[-1] += piece
        return [part for part in parts if part]
