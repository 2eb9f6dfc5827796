"""This format gives the words and tags of the Penn Treebank's bracketed trees."""

import re

from mixtron.corpus.lines import Lines
from mixtron.corpus.parse import Batch, MalformedError, Parser, Predictions
from mixtron.errors import InputError

_PIECE = re.compile(r"\(([^\s()]+)[ \t]+([^\s()]+)[ \t]*\)|[()]")
_EMPTY_ELEMENT = "-NONE-"  # traces and null complementisers are not words


class BracketParser(Parser):
    """This parses the leaves of trees like `(S (NP (NNP Al)) (VP (VBZ sings)))`."""

    _depth = 0
    _opened = 0  # the line where the open tree began

    @staticmethod
    def is_declared(suffixes: set[str], first_row: str, sample: Lines) -> bool:
        return ".mrg" in suffixes

    def parse_line(self, line: str, number: int) -> None:
        for piece in _PIECE.finditer(line):
            if piece[0] == "(":
                self._opened = self._opened if self._depth else number
                self._depth += 1
            elif not self._depth:
                raise MalformedError(f"{piece[0]!r:.40} stands outside any tree")
            elif piece[0] == ")":
                self._depth -= 1
                if not self._depth:
                    self.rows.end_sentence()
            elif piece[1] != _EMPTY_ELEMENT:
                self.rows.add_token([piece[2], piece[1]], number)

    def finish(self) -> None:
        if self._depth:
            self.skip_or_refuse("this tree is never closed", self._opened)
        super().finish()

    def written(self, batch: Batch, predictions: Predictions) -> str:
        raise InputError("bracketed trees can be learned from, but not tagged", self.source)
