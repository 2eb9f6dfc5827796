"""The settings that name lexicons, and the feature group that each lexicon brings."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, Field

from mixtron.config.validation import Integer, Names, StrictModel

TRAINING_TEXT = "train"  # as a value of `induce`
_GROUPS = {
    "clusters": "clusters",
    "vectors": "vectors",
    "gazetteer": "gazetteer",
    "induce": "induced",
}
LEXICON_KINDS = tuple(_GROUPS)

_ClassCounts = Annotated[
    tuple[Annotated[Integer, Field(ge=2, le=20_000)], ...],
    BeforeValidator(lambda value: (value,) if isinstance(value, int) else value),
]


class LexiconSource(NamedTuple):
    """A lexicon as a training asks for it."""

    kind: str  # the setting that names it
    path: str
    group: str  # of its features; also the name of the column that it gives each token
    classes: tuple[int, ...] = ()  # if it is made by k-means, which gives a column GROUP_K for each

    @property
    def is_of_training_text(self) -> bool:
        """Whether it is induced from the training corpus's own words."""
        return (self.kind, self.path) == ("induce", TRAINING_TEXT)

    @property
    def templates(self) -> list[str]:
        """The lines of its feature group."""
        name = self.group
        if self.kind == "clusters":  # the prefixes are Ratinov and Roth's (2009)
            lines = [f"{name}[{at}].beginning({n})" for at in (-1, 0, 1) for n in (4, 6, 10, 20)]
            lines += [f"{name}[{at}].beginning(10)" for at in (-2, 2)]
            return [f"[{name}]", *lines, f"{name}[0].beginning(10) word[0].short_shape"]
        columns = [f"{name}_{count}" for count in self.classes] or [name]
        lines = [f"{column}[{at}]" for column in columns for at in (-1, 0, 1)]
        lines += [f"{columns[0]}[{at}]" for at in (-2, 2)]
        return [f"[{name}]", *lines, *(f"{column}[0] word[0].short_shape" for column in columns)]


class LexiconSettings(StrictModel):
    """The lexicons that a tagger takes features from."""

    clusters: Names = ()
    """These files hold hierarchical word clusters: bits, a tab, and a word on each line."""
    vectors: Names = ()
    """These files hold word vectors, as word2vec or GloVe write them in text."""
    gazetteer: Names = ()
    """These files hold phrases, one on each line, and then perhaps a tab and its type."""
    induce: Names = ()
    """Induce word classes from these files of unlabelled text; `train` is the training text."""
    classes: _ClassCounts = Field((100, 300, 1000, 3000), min_length=1, max_length=10)
    """Put vectors, given or induced, into each of these numbers of k-means classes."""

    def lexicons(self, without: Iterable[str] = ()) -> list[LexiconSource]:
        """List them, less some groups. The second of a kind is the group KIND2, and so on."""
        counts, sources = tuple(sorted(set(self.classes))), []
        for kind, group in _GROUPS.items():
            for number, path in enumerate(getattr(self, kind), 1):
                own = counts if kind in ("vectors", "induce") else ()
                sources.append(LexiconSource(kind, path, group + str(number) * (number > 1), own))
        return [source for source in sources if source.group not in without]


def with_lexicon_groups(text: str, sources: Iterable[LexiconSource]) -> str:
    """Add each lexicon's feature group to the text of some templates."""
    lines = [line for source in sources for line in source.templates]
    return "\n".join([text, "#<< line 1 of the lexicons' templates", *lines]) if lines else text
