"""The candidates of the study `best`, and the words in which its table describes them."""

from collections.abc import Iterator

from mixtron.errors import ConfigError, InputError
from mixtron.experiments.arms import Block, StudyCorpus
from mixtron.experiments.results import Frame, Options, records
from mixtron.recipes import BEST
from mixtron.runs.stored import Row
from mixtron.sources.registry import registry
from mixtron.tasks import TASKS

_SHOWN = ("features", "order", "scheme", "projective", "learner", "c", "refit", "outside_bias")


def arms(corpus: StudyCorpus, options: Options) -> Iterator[Block]:
    """Yield a block for each candidate of the two tracks. A dev set that we drew is refitted on."""
    fixed = {"recipe": BEST, "refit": not corpus.spec.dev}
    tracks = {"candidates": corpus.spec.task, "outside": corpus.name}
    for key, name in tracks.items():
        for index, changes in enumerate(options[key].get(name, [{}] * (key == "candidates"))):
            try:
                corpus.settings(fixed | changes)
            except InputError as error:
                raise ConfigError([key, name, index], str(error)) from error
            is_outside = key == "outside"
            yield Block(
                settings=fixed | changes,
                label={"outside": is_outside},
                track="+outside" * is_outside,
            )


def tidy(results: Frame, options: Options) -> Frame:
    """Add each candidate's settings and outside resources in words, and their credits."""
    rows = records(results)
    return results.assign(
        metric=[TASKS[row["task"]].metric for row in rows],
        settings=list(map(_settings, rows)),
        outside_resources=[", ".join(row["lexicons"]) or "none" for row in rows],
        credits=[" ".join(_credits(row["lexicons"])) for row in rows],
    )


def _settings(row: Row) -> str:
    told = {
        key: row[key] for key in _SHOWN if key not in row["unused"] and (row[key] or key == "order")
    }
    values = [f"{name}={value}" for name, value in told.items() if value is not True]
    return ", ".join([*values, *(name for name, value in told.items() if value is True)])


def _credits(lexicons: tuple[str, ...]) -> Iterator[str]:
    public = filter(None, map(registry().lexicons.get, lexicons))
    for name in dict.fromkeys(entry.dataset for entry in public):
        yield "{0}: {1.credit}; {1.terms}.".format(name, registry().datasets[name])
