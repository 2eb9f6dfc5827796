"""The registry's corpora, got as the pipeline gets them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from mixtron.corpus.table import Corpus
from mixtron.experiments.arms import StudyCorpus
from mixtron.recipes import recipes
from mixtron.runs.folders import DOWNLOADS
from mixtron.settings import Settings
from mixtron.sources import generated
from mixtron.sources.fetch import fetch
from mixtron.sources.prepare import files_of, prepare
from mixtron.sources.registry import registry
from mixtron.training.fit import SETUPS
from mixtron.training.setup import Precomputed
from mixtron.training.tagger_setup import TaggerSetup


@cache
def splits_of(name: str, **changes: Any) -> dict[str, Corpus]:
    spec = registry().corpora[name].model_copy(update=changes)
    if (dataset := registry().datasets[str(spec.dataset)]).kind != "licensed":
        fetch({str(spec.dataset): dataset}, DOWNLOADS)
    return prepare(spec, files_of(spec, DOWNLOADS))[0]


def setup_on(name: str, **settings: Any) -> TaggerSetup:
    """With the papers' features for its task."""
    task = registry().corpora[name].task
    chosen = Settings(features=recipes()["baseline"]["by_task"][task]["features"], **settings)
    return TaggerSetup(task, chosen, splits_of(name)["train"], None)


def column_text(corpus: Corpus, roles: Sequence[str], separator: str) -> str:
    """Lay a corpus out with a token on each line, and an empty line after each sentence."""
    columns = (corpus.by_sentence(corpus.column(role)) for role in roles)
    sentences = (zip(*cells, strict=True) for cells in zip(*columns, strict=True))
    return "".join("\n".join(map(separator.join, rows)) + "\n\n" for rows in sentences)


def write_real(name: str, split: str, path: Path, copies: int = 1) -> int:
    """Write a split as word, POS and label, and return the number of tokens."""
    corpus = splits_of(name)[split]
    path.write_text(column_text(corpus, ("word", "pos", "label"), " ") * copies)
    return corpus.tokens * copies


def write_generated(path: Path, tokens: int, seed: int = 0) -> int:
    """Generated entities, in a vocabulary that keeps growing."""
    written = 0
    with path.open("w") as stream:
        for rows in generated.sentences(tokens, seed):
            stream.write("".join(f"{row.word} {row.pos} {row.entity}\n" for row in rows) + "\n")
            if (written := written + len(rows)) >= tokens:
                break
    return written


@cache
def paper_setup(name: str) -> Any:
    """As the study of McDonald et al. trains on it at order 1, with its dev set."""
    corpus, splits = StudyCorpus(name, registry().corpora[name], name), splits_of(name)
    settings = corpus.settings({"recipe": "mcdonald-ours"})
    return SETUPS[corpus.task.model_kind](
        corpus.task.name, settings, splits["train"], splits["dev"], Precomputed()
    )
