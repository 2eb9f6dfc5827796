"""This module cuts a stream of text into sentences of tokens.

Whether a sentence ends is decided from the two runs of characters beside each gap. So time is
linear, only one sentence is held, and it makes no difference how the text was cut into blocks.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any, Literal

import regex

from mixtron.config.limits import (
    MAX_RAW_SENTENCE_TOKENS,
    MAX_RAW_TOKEN_CHARACTERS,
    MAX_SENTENCE_TOKENS,
)
from mixtron.text.conventions import Conventions
from mixtron.text.forms import composed, folded
from mixtron.text.habits import NUMBER, stem_key
from mixtron.text.tokens import ACRONYM, Tokeniser

_CLOSER = r"""[\p{Pe}\p{Pf}\p{Pi}"']"""  # at the end of a run; German closes with an opening quote
_SPACE = r"\s\x1c-\x1f"  # as `str.split` has it
# Unlike ASCII's, the stops of other scripts have no other use, and many have no space after them.
# Unicode's list lacks Tibetan's, and the full-width period, which may also be a decimal point.
_SURE_STOP = r"[\p{Sentence_Break=STerm}\u0f0d-\u0f12\uff0e--\p{ASCII}]"
_RUN = regex.compile(
    rf"""(?xV1) (?! [{_SPACE}] | \Z )
    (?: [^{_SPACE}{_SURE_STOP}] | \uff0e (?=[\d\p{{Latin}}]) ){{0,{MAX_RAW_TOKEN_CHARACTERS}}}
    (?: {_SURE_STOP}{{1,9}} [\p{{Pe}}\p{{Pf}}]{{0,9}} (?: {_CLOSER} (?![^{_SPACE}]) )? )?
    """
)
_NOTE = r"\[\w{1,4}\]|[\u00b9\u00b2\u00b3\u2070-\u2079]"  # the mark of a footnote
_STOP = regex.compile(rf"(?rV1)(([.!?…{_SURE_STOP}]){_CLOSER}*)(?:{_NOTE})*$")
_TRAILING = regex.compile(r"[\p{Pe}\p{Pf}.!?]+")
_OPENING = regex.compile(r"^\W+")
_LINE_END = re.compile(r"(?>\r\n|[\n\r\x85\u2028])")
_PAGE_END = "\f"  # which ends a document
_ENDS = {
    "sentences": re.compile(rf"{_LINE_END.pattern}\s*{_LINE_END.pattern}|[\f\u2029]"),
    "lines": re.compile(rf"{_LINE_END.pattern}|[\f\u2029]"),
    "whole": re.compile("(?!)"),
}
# Spanish and Dutch titles. Punkt's model is of English, and CoNLL-2002 has too few to learn from.
_TITLE = re.compile(r"\W?(Sr|Sra|Sres|Srta|Dra|Dña|Dhr|Mevr|Drs)\.")
_BYTE_ORDER_MARK = "\ufeff"
_UNITS_IN_A_WORD = 4  # at most, on average

Unit = Literal["sentences", "lines", "whole"]  # what is given out as one sentence


@dataclass
class Sentence:
    """This holds a sentence as the text has it."""

    line: int
    document: int
    tokens: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # in characters from the start of the text
    spaces: list[str] = field(default_factory=list)  # before each token
    has_space_after: bool = True

    def text(self, first: int, last: int) -> str:
        """Give the text from one token to another, with the white space between them."""
        rest = (self.spaces[at] + self.tokens[at] for at in range(first + 1, last + 1))
        return self.tokens[first] + "".join(rest)

    def with_space_tokens(self) -> "Sentence":
        """Make a token of each stretch of white space within it."""
        tokens, starts = self.tokens[:1], self.starts[:1]
        later = islice(zip(self.tokens, self.starts, self.spaces, strict=True), 1, None)
        for token, start, space in later:
            tokens += [space, token] if space else [token]
            starts += [start - len(space), start] if space else [start]
        return replace(self, tokens=tokens, starts=starts, spaces=[""] * len(tokens))


Segmenter = Callable[[list[Sentence]], list[Sentence]]  # it joins characters into words


class Splitter:
    """A splitter cuts tokens as a corpus does, and sentences by Punkt (Kiss and Strunk 2006)."""

    def __init__(self, conventions: Conventions, segmenter: Segmenter | None = None) -> None:
        self.conventions, self.segmenter = conventions, segmenter
        self.tokeniser = Tokeniser(conventions, units=segmenter is not None)

    def split(self, text: str, unit: Unit) -> list[Sentence]:
        """Cut a text that is all at hand."""
        return SentenceStream(self, unit).feed(text, final=True)

    def words(self, sentence: Sentence) -> list[str]:
        """Give a sentence's tokens as the corpus would spell them."""
        return self.conventions.spelled(sentence.tokens, sentence.spaces)

    @cached_property
    def _punkt(self) -> Any:
        from nupunkt import load_default_model  # slow to import

        punkt, corpus = load_default_model(), self.conventions
        # Some of Punkt's English abbreviations, such as mar and no, are another language's words.
        for word in punkt.abbreviations:
            if corpus.knows(word) and not (corpus.knows(f"{word}.") or corpus.knows("n't")):
                punkt.remove_abbreviation(word)
        dotted = (word[:-1] for word in corpus.words if regex.fullmatch(r"\p{L}[\p{L}.]*\.", word))
        stems = {stem for stem in dotted if stem not in corpus.words} | corpus.abbreviations
        punkt.add_abbreviations(sorted(stems - {NUMBER}))
        return punkt

    def breaks(self, before: str, after: str, *, is_first: bool) -> bool:
        """Tell whether a sentence ends between two runs, of which the first may have begun it."""
        if before[-1].isalpha() or not (stop := _STOP.search(before)) or _TRAILING.fullmatch(after):
            return False
        before, after, mark = composed(before[: stop.end(1)]), composed(after), stop[2]
        if mark not in ".!?":
            return mark != "…" or after[0].isupper()
        if _TITLE.fullmatch(before) or (after[0].islower() and ACRONYM.fullmatch(before)):
            return False
        is_number = stem_key(_OPENING.sub("", folded(before)).removesuffix(".")) == NUMBER
        if is_number and NUMBER in self.conventions.abbreviations:
            return False
        before = before.replace("\N{LEFT DOUBLE QUOTATION MARK}", '"')  # a closer that Punkt knows
        left = before if is_first else f"a {before}"  # Punkt takes a leading "1." for a list's
        return any(
            start == len(left) + 1 for start, _ in self._punkt.span_tokenize(f"{left} {after}")
        )


class SentenceStream:
    """A stream takes a text block by block, and gives each sentence once its end is certain."""

    def __init__(self, splitter: Splitter, unit: Unit = "sentences") -> None:
        self._splitter = splitter
        self._unit = "lines" if unit == "sentences" and splitter.conventions.is_of_records else unit
        most = MAX_RAW_SENTENCE_TOKENS * (_UNITS_IN_A_WORD if splitter.segmenter else 1)
        self._most_tokens = most if self._unit == "sentences" else MAX_SENTENCE_TOKENS
        self._unread, self._offset = "", 0  # what may be half a run, and where that starts
        self._line, self._space = 1, ""  # the current line, and the white space since the last run
        self.document = 0
        # The last run, which may yet end its sentence; its start; and the space before it.
        self._run, self._run_start, self._run_space = "", 0, ""
        self._ending = ""  # that run, after the one before it if it is only a closing mark
        self._sentence = Sentence(1, 0)

    def feed(self, block: str, *, final: bool = False) -> list[Sentence]:
        """Read the next block, which is `final` if the text ends with it."""
        found = list(self._sentences(self._unread + block, final))
        if self._splitter.segmenter and found:
            found = self._splitter.segmenter(found)
        if self._splitter.conventions.has_space_tokens:
            found = [sentence.with_space_tokens() for sentence in found]
        return found

    def _sentences(self, text: str, final: bool) -> Iterator[Sentence]:
        done = int(not self._offset and text.startswith(_BYTE_ORDER_MARK))
        end = len(text) - (text.endswith("\r") and not final)  # the LF of a CRLF may be next
        for run in _RUN.finditer(text, done):
            start, beyond = run.span()
            if beyond == len(text) and not final:
                end = start
                break
            yield from self._white_space(text[done:start])
            yield from self._next_run(run[0], self._offset + start)
            done = beyond
        yield from self._white_space(text[done:end])
        self._unread, self._offset = text[end:], self._offset + end
        if final:
            yield from self._end()

    def _white_space(self, space: str) -> Iterator[Sentence]:
        self._space = (self._space + space)[: MAX_RAW_TOKEN_CHARACTERS + 1]
        if self._space != " ":
            self._line += len(_LINE_END.findall(space))
            self.document += space.count(_PAGE_END)
            is_endless = len(self._space) > MAX_RAW_TOKEN_CHARACTERS and self._unit != "whole"
            if is_endless or _ENDS[self._unit].search(self._space):
                yield from self._end()

    def _next_run(self, run: str, start: int) -> Iterator[Sentence]:
        if self._run:
            is_first = not self._sentence.tokens
            # The tokens of records with offsets are the same whether or not a sentence ends.
            matters = self._unit == "sentences" or not self._splitter.conventions.is_of_offsets
            breaks = matters and self._splitter.breaks(self._ending, run, is_first=is_first)
            yield from self._add_run(breaks)
            if breaks and self._unit == "sentences":
                yield self._finished(has_space_after=bool(self._space))
        if not self._sentence.tokens:
            self._sentence.line, self._sentence.document = self._line, self.document
        self._ending = self._run + run if not run[0].isalnum() and _TRAILING.fullmatch(run) else run
        self._run, self._run_start, self._run_space, self._space = run, start, self._space, ""

    def _end(self) -> Iterator[Sentence]:
        """End the sentence with the waiting run, if there is one."""
        if self._run:
            yield from self._add_run(ends_sentence=True)
            self._run = ""
            yield self._finished(has_space_after=True)

    def _add_run(self, ends_sentence: bool) -> Iterator[Sentence]:
        """Add the waiting run's tokens to the sentence, and give that out if it grows endless."""
        run, stop = self._run, 0
        if ends_sentence:
            stop = found.end(1) if (found := _STOP.search(run)) else len(run)
        for start, end in self._splitter.tokeniser.extents(run, stop):
            space = "" if start else self._run_space
            if len(self._sentence.tokens) == self._most_tokens:
                yield self._finished(has_space_after=bool(space))
            self._sentence.tokens.append(run[start:end])
            self._sentence.starts.append(self._run_start + start)
            self._sentence.spaces.append(space)

    def _finished(self, *, has_space_after: bool) -> Sentence:
        sentence = self._sentence
        sentence.has_space_after = has_space_after
        self._sentence = Sentence(self._line, sentence.document)
        return sentence
