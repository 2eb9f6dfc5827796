"""A model records these habits of its training corpus, beyond the words that it knows."""

from dataclasses import dataclass, replace

NUMBER = "0"  # among the abbreviations: any number short enough to be an ordinal


@dataclass(frozen=True)
class Habits:
    """Habits say how a corpus's text was cut. The defaults say nothing."""

    abbreviations: tuple[str, ...] = ()  # stems after whose period a sentence mostly goes on
    is_of_records: bool = False  # such as addresses, whose every token is in a field
    is_of_offsets: bool = False  # it came as text with offsets, and we cut it ourselves
    has_space_tokens: bool = False  # white space is a token, as in some Thai corpora

    def with_those_of(self, later: "Habits") -> "Habits":
        """Take on the habits of a later corpus, and keep the abbreviations of both."""
        return replace(
            later, abbreviations=tuple(sorted({*self.abbreviations, *later.abbreviations}))
        )


def stem_key(stem: str) -> str:
    """Give the entry of `abbreviations` that a word before a period would have."""
    return NUMBER if stem.isdecimal() and len(stem) < 4 else stem
