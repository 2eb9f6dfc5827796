"""Cutting a stream of text into sentences of tokens.

Whether a sentence ends is decided from the two runs of characters beside each gap. So time is
linear, only one sentence is held, and it makes no difference how the text was cut into blocks.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import regex
from nupunkt import load_default_model

from mixtron.config.limits import MAX_RAW_SENTENCE_TOKENS, MAX_RAW_TOKEN_CHARACTERS
from mixtron.text.conventions import Conventions
from mixtron.text.tokens import ACRONYM, Tokeniser

_FULL_STOPS = "\N{IDEOGRAPHIC FULL STOP}\N{FULLWIDTH EXCLAMATION MARK}\N{FULLWIDTH QUESTION MARK}"
_OTHER_STOPS = "\N{DEVANAGARI DANDA}\N{ARABIC QUESTION MARK}\N{ARABIC FULL STOP}"
_CLOSERS = r"""[\p{Pe}\p{Pf}"']"""
# Chinese and Japanese put no space after a full stop, so a run ends there too.
_RUN = re.compile(
    rf"(?=\S)[^\s{_FULL_STOPS}]{{0,{MAX_RAW_TOKEN_CHARACTERS}}}([{_FULL_STOPS}]{{1,9}}[」』”\uff09]?)?"
)
_LINE_END = re.compile(r"(?>\r\n|[\n\r\x85\u2028])")
_PARAGRAPH_END = re.compile(rf"{_LINE_END.pattern}\s*{_LINE_END.pattern}|[\f\u2029]")
_STOP = regex.compile(rf"(?r)([.!?…{_FULL_STOPS}{_OTHER_STOPS}]){_CLOSERS}*$")
_TRAILING = regex.compile(r"[\p{Pe}\p{Pf}.!?]+")
# Spanish and Dutch titles. Punkt's model is of English, and CoNLL-2002 has too few to learn from.
_TITLE = re.compile(r"\W?(Sr|Sra|Sres|Srta|Dra|Dña|Dhr|Mevr|Drs)\.")
_BYTE_ORDER_MARK = "\ufeff"


class Sentence(NamedTuple):
    """A sentence as the text has it."""

    tokens: list[str]
    starts: list[int]  # of each token, in characters from the start of the text
    spaces: list[str]  # before each token
    line: int

    def text(self, first: int, last: int) -> str:
        """Give the text from one token to another, with the white space between them."""
        rest = (self.spaces[at] + self.tokens[at] for at in range(first + 1, last + 1))
        return self.tokens[first] + "".join(rest)


class Splitter:
    """The rules for one corpus: its tokens, and Punkt (Kiss and Strunk 2006) for its sentences."""

    def __init__(self, conventions: Conventions) -> None:
        self.conventions, self.tokeniser = conventions, Tokeniser(conventions)
        self._punkt, words = load_default_model(), conventions.words
        # Some of Punkt's English abbreviations, such as mar and no, are another language's words.
        for word in self._punkt.abbreviations:
            if word in words and f"{word}." not in words and not conventions.knows("n't"):
                self._punkt.remove_abbreviation(word)
        dotted = (word for word in words if regex.fullmatch(r"\p{L}[\p{L}.]*\.", word))
        self._punkt.add_abbreviations([word for word in dotted if word[:-1] not in words])

    def breaks(self, before: str, after: str, *, is_first: bool) -> bool:
        """Tell whether a sentence ends between two runs, of which the first may have begun it."""
        if self.conventions.is_of_records:
            return False
        if not (stop := _STOP.search(before)) or _TRAILING.fullmatch(after):
            return False
        if _TITLE.fullmatch(before) or (after[0].islower() and ACRONYM.fullmatch(before)):
            return False
        if stop[1] not in ".!?":
            return stop[1] != "…" or after[0].isupper()
        left = before if is_first else f"a {before}"  # Punkt takes a leading "1." for a list's
        return any(
            start == len(left) + 1 for start, _ in self._punkt.span_tokenize(f"{left} {after}")
        )


class SentenceStream:
    """Takes a text block by block, and gives each sentence as soon as its end is certain."""

    def __init__(self, splitter: Splitter) -> None:
        self._splitter = splitter
        self._unread, self._offset = "", 0  # what may be half a run, and where that starts
        self._line, self._space = 1, ""  # the current line, and the white space since the last run
        # The last run, which may yet end its sentence; its start; and the space before it.
        self._run, self._run_start, self._run_space = "", 0, ""
        self._ending = ""  # that run, after the one before it if it is only a closing mark
        self._sentence = Sentence([], [], [], 1)

    def feed(self, block: str, *, final: bool = False) -> Iterator[Sentence]:
        """Read the next block, which is `final` if the text ends with it."""
        text, done = self._unread + block, 0
        if not self._offset and text.startswith(_BYTE_ORDER_MARK):
            done = 1
        end = len(text) - (text.endswith("\r") and not final)  # the LF of a CRLF may be next
        for run in _RUN.finditer(text, done):
            if run.end() == len(text) and not final:
                end = run.start()
                break
            yield from self._white_space(text[done : run.start()])
            yield from self._next_run(run[0], self._offset + run.start())
            done = run.end()
        yield from self._white_space(text[done:end])
        self._unread, self._offset = text[end:], self._offset + end
        if final:
            yield from self._settle(ends_sentence=True)

    def _white_space(self, space: str) -> Iterator[Sentence]:
        self._space = (self._space + space)[: MAX_RAW_TOKEN_CHARACTERS + 1]
        if self._space != " ":
            self._line += len(_LINE_END.findall(space))
            end = _LINE_END if self._splitter.conventions.is_of_records else _PARAGRAPH_END
            if len(self._space) > MAX_RAW_TOKEN_CHARACTERS or end.search(self._space):
                yield from self._settle(ends_sentence=True)

    def _next_run(self, run: str, start: int) -> Iterator[Sentence]:
        if self._run:
            is_first = not self._sentence.tokens
            yield from self._settle(self._splitter.breaks(self._ending, run, is_first=is_first))
        if not self._sentence.tokens:
            self._sentence = Sentence([], [], [], self._line)
        self._ending = self._run + run if _TRAILING.fullmatch(run) else run
        self._run, self._run_start, self._run_space, self._space = run, start, self._space, ""

    def _settle(self, ends_sentence: bool) -> Iterator[Sentence]:
        """Add the waiting run's tokens to the sentence, and give the sentence if it is over."""
        run = self._run
        is_whole = run and self._splitter.conventions.is_of_records
        for start, end in (
            [(0, len(run))] if is_whole else self._splitter.tokeniser.extents(run, ends_sentence)
        ):
            if len(self._sentence.tokens) == MAX_RAW_SENTENCE_TOKENS:
                yield self._finished()
            self._sentence.tokens.append(run[start:end])
            self._sentence.starts.append(self._run_start + start)
            self._sentence.spaces.append("" if start else self._run_space)
        if ends_sentence and run:
            self._run = ""
            yield self._finished()

    def _finished(self) -> Sentence:
        sentence, self._sentence = self._sentence, Sentence([], [], [], self._line)
        return sentence
