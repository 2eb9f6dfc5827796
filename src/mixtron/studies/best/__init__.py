"""Beyond the papers: a few strong settings for each task, among which dev chooses."""

from typing import Annotated, Any

from pydantic import Field

from mixtron.errors import ConfigError, InputError, unknown
from mixtron.experiments.design import StudyDesign
from mixtron.experiments.fields import Name
from mixtron.experiments.papers import published_figures
from mixtron.experiments.plan import Plan
from mixtron.experiments.results import GroupResults
from mixtron.experiments.study import CorpusStudy, StudyContext
from mixtron.recipes import settings_for
from mixtron.report.corpus_info import CorpusInfo
from mixtron.report.sections import Section
from mixtron.report.tabulating import SCORES, named, tabulated
from mixtron.runs.stored import Row
from mixtron.sources.registry import registry
from mixtron.tasks import TASKS, TaskName

_SHOWN_SETTINGS = ("learner", "c", "order", "scheme", "features", "projective", "refit")
_OUTSIDE = "+outside"  # ends the name of a group of the second track, and of its published figure


class Best(CorpusStudy):
    """The strongest settings that dev can choose on each corpus."""

    usual_corpora = ("conll2000-np", "conll2002-es")

    candidates: dict[TaskName, Annotated[tuple[dict[str, Any], ...], Field(min_length=1)]] = Field(
        default={
            "pos": ({"c": 0.1}, {"c": 0.3}),
            "chunk": ({"c": 0.1}, {"c": 0.3}),
            "ner": ({"order": 1}, {"order": 2}),
            "parse": ({"order": 1}, {"order": 2}),
        }
    )
    """By task, changes to the defaults of `mixtron train`. Parsers are chosen for each order."""
    outside: dict[Name, Annotated[tuple[dict[str, Any], ...], Field(min_length=1)]] = Field(
        default_factory=dict
    )
    """By corpus, the candidates of a second track, which may name lexicons."""

    def design(self, context: StudyContext) -> StudyDesign:
        """Make an arm of each candidate."""
        arms, names = [], self.corpora or [corpus.name for corpus in context.corpora]
        for name in self.outside.keys() - set(names):
            raise ConfigError(["best", "outside", name], unknown("corpus", name, names))
        for corpus in context.corpora:
            task, fixed = corpus.spec.task, {"refit": not corpus.spec.dev} | corpus.own_settings
            tracks = {
                "": (["candidates", task], self.candidates.get(task, ({},))),
                _OUTSIDE: (["outside", corpus.name], self.outside.get(corpus.name, ())),
            }
            for track, (keys, candidates) in tracks.items():
                for index, changes in enumerate(candidates):
                    try:
                        settings = settings_for(task, fixed | changes)
                    except InputError as error:
                        raise ConfigError(["best", *keys, index], str(error)) from error
                    group = corpus.group(settings) + track
                    arms.append(corpus.arm({"candidate": index}, settings, context.seeds, group))
        return StudyDesign(context.name, arms)

    @staticmethod
    def present(plan: Plan, design: StudyDesign) -> Section:
        """Tabulate the chosen candidates, with a note on how each published system differs."""
        rows = [
            _row(CorpusInfo(plan.corpora[corpus]), GroupResults(design.arms, group))
            for group, corpus in design.groups.items()
        ]
        caption = "The candidate that dev chose, beside a published test score."
        beside = {"test LAS": "test_las", "published": "paper_test", "by": "paper_source"}
        columns = named("corpus", "outside_resources", "settings", "metric") | SCORES | beside
        notes = [f"{row['corpus']}: {row['_differs']}" for row in rows if row["_differs"]]
        public = (
            registry().lexicons.get(name)
            for row in rows
            for name in row["outside_resources"].split(", ")
        )
        for name in dict.fromkeys(entry.dataset for entry in public if entry):
            notes.append("{0}: {1.credit}; {1.terms}.".format(name, registry().datasets[name]))
        table = tabulated(plan, "best", caption, rows, columns, *notes)
        return Section("Beyond the papers", [table])


def _row(info: CorpusInfo, group_results: GroupResults) -> Row:
    result = group_results.one()
    settings = result.settings
    published = published_figures(__name__).get(
        info.corpus.name + _OUTSIDE * result.arm.group.endswith(_OUTSIDE), {}
    )
    told = settings.model_dump(include={*_SHOWN_SETTINGS} - settings.unused(group_results.task))
    told |= {"outside_bias": settings.outside_bias} if settings.outside_bias else {}
    flags = [name for name, value in told.items() if value is True]
    values = [f"{name}={value}" for name, value in told.items() if not isinstance(value, bool)]
    return {
        **info.identity,
        "order": settings.order,
        "settings": ", ".join(values + flags),
        "metric": TASKS[group_results.task].metric,
        **{split: result.mean(split) for split in ("dev", "test")},
        **{f"{split}_sd": result.spread(split) for split in ("dev", "test")},
        "test_las": result.mean("test_las"),
        "seed_count": len(result.seeds),
        "paper_test": published.get("test"),
        "paper_source": published.get("source"),
        "outside_resources": ", ".join(source.path for source in settings.lexicons()) or "none",
        "_differs": published.get("differs"),
    }
