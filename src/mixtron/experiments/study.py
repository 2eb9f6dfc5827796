"""A study: one object that holds its options, designs its runs and presents their results."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from mixtron.config.validation import StrictModel
from mixtron.experiments.design import Arm, StudyCorpus, StudyDesign
from mixtron.experiments.fields import NameList
from mixtron.runs.run import Run, Trial
from mixtron.tasks.tagging import TaggingTask
from mixtron.tasks.task import Task

if TYPE_CHECKING:
    from mixtron.experiments.plan import Plan
    from mixtron.report.sections import Section


@dataclass(frozen=True)
class StudyContext:
    """What the rest of the config tells a study."""

    name: str
    corpora: Sequence[StudyCorpus]  # less those whose task it does not accept
    seeds: Sequence[int]
    workers: int  # threads x ranks

    def trials(
        self,
        parts: Callable[[Run], Iterable[Run]],
        options: dict[str, Any],
        seeds: Sequence[int],
        **settings: Any,
    ) -> dict[str, list[Trial]]:
        """Make a trial for each corpus and seed. `parts` makes its runs of a baseline run."""
        trials = {}
        for corpus in self.corpora:
            bases = corpus.runs(corpus.baseline(patience=0, **settings), seeds)
            trials[corpus.name] = [Trial(self.name, run, options, [*parts(run)]) for run in bases]
        return trials

    def trial_of(
        self, method: str, options: dict[str, Any], **settings: Any
    ) -> dict[str, list[Trial]]:
        """Make, for each corpus, a trial of one run of a method, with the first seed."""
        return self.trials(
            lambda base: [base.with_method(method, **options)], options, self.seeds[:1], **settings
        )


class Study(StrictModel):
    """An experiment that a config can ask for. Its fields are its keys in the config."""

    measures: ClassVar[tuple[str, ...]] = ()  # its own columns that `compare_reference` compares
    timed_tables: ClassVar[tuple[str, ...]] = ()  # those that rest on clocks, and are not compared
    unreferenced_figures: ClassVar[tuple[str, ...]] = ()  # those that the reference leaves out

    @abstractmethod
    def design(self, context: StudyContext) -> StudyDesign:
        """Say which runs it needs, and name its tables and figures."""

    @staticmethod
    @abstractmethod
    def present(plan: "Plan", design: StudyDesign) -> "Section":
        """Write those tables and figures. A table's columns before `metric` say what a row is."""

    @staticmethod
    def can_present(finished: Sequence[Arm], designed: Sequence[Arm]) -> bool:
        """Tell whether a group can be presented with only some of its arms."""
        return len(finished) == len(designed)

    @property
    def own_options(self) -> dict[str, Any]:
        """Its options other than corpora and seeds, as JSON."""
        return self.model_dump(mode="json", exclude={"corpora", "seeds"})


class CorpusStudy(Study):
    """A study that is run on corpora."""

    usual_corpora: ClassVar[tuple[str, ...]] = ()

    corpora: NameList = ()
    """By default the config's own corpora, or if it has none, the study's usual ones."""

    def accepts(self, task: Task) -> bool:
        """Tell whether it can be run on a corpus of this task."""
        return True


class TaggingStudy(CorpusStudy):
    """A study that is run on tagged corpora only."""

    def accepts(self, task: Task) -> bool:
        return isinstance(task, TaggingTask)
