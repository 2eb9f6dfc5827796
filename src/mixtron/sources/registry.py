"""These records describe corpora: those in config/corpora.yaml, and a user's own."""

from fnmatch import fnmatchcase
from functools import cache
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from mixtron import bundled
from mixtron.config import yamltext
from mixtron.config.validation import Integer, Names, Seed, StrictModel
from mixtron.corpus.options import ReadOptions
from mixtron.tasks import TASKS, TaskName

SPLITS = ("train", "dev", "test")
DRAWN_SHARE = 0.1  # of train, for each split that a corpus lacks


class Dataset(StrictModel):
    """A dataset is files that are distributed together. Several corpora may be read from one."""

    kind: Literal["public", "licensed", "generated"] = "public"
    terms: str
    credit: str
    url: str = ""
    in_nltk: bool = False
    pip: str = ""  # the package that has the files, as NAME==VERSION
    conda: str = ""  # likewise, on conda-forge
    files: dict[str, str] = Field(default_factory=dict)
    copies: Names = ()  # training files that a held-out split has too, and that are never read


class PublicLexicon(StrictModel):
    """These are word clusters or vectors that a config may name in place of a file."""

    kind: Literal["clusters", "vectors"]
    dataset: str
    file: str = ""  # of the dataset's, if it has several lexicons


class OwnCorpus(ReadOptions):
    """A user's corpus has a task, its files, and the options to read them by."""

    task: TaskName
    """The task says what the labels are."""
    language: str = ""
    """Verdicts count the corpora of one language as a cluster. What is in brackets is ignored."""
    train: Names = Field(min_length=1)
    """These are files, folders, zips or globs, relative to the config or the working directory."""
    dev: Names = ()
    """If there is none, a tenth of train is drawn for it, in whole documents or long stretches."""
    test: Names = ()
    """If there is none, it is drawn from train as dev is."""
    split_seed: Seed = 1
    """This seeds the draw of dev and test."""
    types: Names = ()
    """Keep only spans of these types."""
    features: str | None = None
    """Every study uses this preset or template file on it, in place of its own."""
    tests: dict[
        Annotated[str, Field(pattern=r"^\w[\w-]{0,39}$")], Annotated[Names, Field(min_length=1)]
    ] = Field(default_factory=dict)
    """These named test sets replace `test`. Sweeps score each, and all together."""
    dataset: str | None = None
    """This built-in dataset is fetched. The splits are then names or globs among its files."""
    counts: dict[Literal[*SPLITS], tuple[int, int]] = Field(default_factory=dict)  # type: ignore[valid-type]
    """A split's files are refused unless they have so many sentences and tokens."""
    labels: Integer | None = Field(None, ge=1)
    """It has about so many labels. This serves only the estimates of time and memory."""

    @model_validator(mode="after")
    def _refuse_two_kinds_of_test(self) -> Self:
        if self.test and self.tests:
            raise ValueError("give `test` or `tests`, not both")
        return self

    @property
    def parts(self) -> dict[str, tuple[str, ...]]:
        """Give what it says of its files: by split, and for a named test set under test:NAME."""
        named = {f"test:{name}": entries for name, entries in self.tests.items()}
        return {split: getattr(self, split) for split in SPLITS} | named

    @property
    def reading(self) -> ReadOptions:
        """Give the options with which its files are read."""
        given = {name: getattr(self, name) for name in ReadOptions.model_fields}
        return TASKS[self.task].reading(ReadOptions(**given))


class CorpusSpec(OwnCorpus):
    """This is a corpus as the pipeline knows it, whether registered or a user's own."""

    title: str
    dev_last: Integer = 0
    sentence_counts: dict[str, int] = Field(default_factory=dict)  # where tokens are not known
    counts_may_differ: bool = False
    experiment: str | None = None
    original: bool = False
    original_test: bool = False  # train and test are the paper's, though dev is not

    @property
    def draws_a_split(self) -> bool:
        """Tell whether its dev or test set is drawn from train."""
        return bool(self._drawn_splits)

    @property
    def _drawn_splits(self) -> int:
        return (not (self.dev or self.dev_last)) + (not (self.test or self.tests))

    @property
    def train_tokens(self) -> float | None:
        """Roughly the tokens that are left to train on, if its `counts` say."""
        share = 1 - DRAWN_SHARE * self._drawn_splits
        return self.counts["train"][1] * share if "train" in self.counts else None


class Registry(StrictModel):
    """The registry holds the contents of config/corpora.yaml."""

    datasets: dict[str, Dataset]
    corpora: dict[str, CorpusSpec]
    lexicons: dict[str, PublicLexicon]


@cache
def registry() -> Registry:
    """Read the registered datasets and corpora."""
    path = bundled.CONFIG / "corpora.yaml"
    return Registry.model_validate(yamltext.parse(path.read_text(encoding="utf-8"), path))


def in_split(name: str, entry: str) -> bool:
    """Tell whether a file matches a name or a glob, or lies in the range FIRST..LAST."""
    first, _, last = entry.partition("..")
    if not last:
        return fnmatchcase(name, entry)
    return first <= name <= last and len(name) == len(first) and name[-3:] == first[-3:]
