"""All that a config asks for, checked before any job starts. It imports nothing heavy."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from mixtron.errors import InputError, unknown
from mixtron.sources.local import data_folders, licensed_files
from mixtron.sources.registry import SPLITS, CorpusSpec, registry
from mixtron.studies import best, methods, papers, sweeps
from mixtron.studies.config import Config
from mixtron.studies.configfiles import ConfigError
from mixtron.studies.runs import GENERATED, RESULTS, Run, Study, Subject, Trial, templates_of

Builder = Callable[[Config, Sequence[Subject]], Study]

# A built-in study: what makes its runs, and its usual corpora. Its settings are the config's
# field of the same name.
STUDIES: dict[str, tuple[Builder, tuple[str, ...]]] = {
    "collins2002": (papers.collins2002, ("conll2000-np", "wsj-pos")),
    "mcdonald2010": (papers.mcdonald2010, ("conll2002-es", "wsj-parse")),
    "best": (best.best, ("conll2000-np", "conll2002-es")),
    "scaling": (papers.scaling, ("conll2002-es",)),
    "voting": (methods.voting, ("wsj-pos", "conll2002-es")),
    "kernels": (methods.kernels, ("conll2000-np", "conll2002-es")),
    "logistic": (methods.logistic, ("conll2000-np",)),
    "reranking": (methods.reranking, ("conll2002-es", "conll2002-nl")),
    "delay": (methods.delay, ("conll2000-np",)),
    "skipchain": (methods.skipchain, ("conll2002-es", "conll2002-nl")),
    "theorems": (methods.theorems, ()),
}
PAPERS = ("collins2002", "mcdonald2010")
_TASKS = "reranking and skipchain take ner; only mcdonald2010, best and scaling take parse"
_SHARED_FOLDERS = (
    "corpora",
    "downloads",
    "features",
    "logs",
    "packs",
    "reference",
    "runs",
    "trials",
)


class Plan:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.folder = RESULTS / config.name
        self.subjects: dict[str, Subject] = {}
        self.user_files: dict[str, dict[str, list[Path]]] = {}  # by corpus name and split
        self._missing: dict[str, str] = {}
        self._check_names()
        names = dict.fromkeys(config.run or config.sweeps or PAPERS)
        self.studies = {name: study for name in names if (study := self._study(name)).groups}
        self._unsuited = [name for name in names if name not in self.studies and not self._missing]
        used = {corpus for study in self.studies.values() for corpus in study.corpora}
        if self._missing and not (config.skip_missing and used):
            raise InputError(self._advice())
        if not self.studies:
            raise ConfigError(
                ["run"], f"no corpus has a task that suits {', '.join(names)}; {_TASKS}"
            )
        self.subjects = {name: subject for name, subject in self.subjects.items() if name in used}

    @property
    def notes(self) -> list[str]:
        skipped = [f"{name} is left out: {cause}" for name, cause in self._missing.items()]
        skipped += [f"{name} is left out: no corpus has a task for it" for name in self._unsuited]
        return skipped + [note for study in self.studies.values() for note in study.notes]

    @cached_property
    def runs(self) -> dict[str, Run]:
        return {run.name: run for study in self.studies.values() for run in study.runs}

    @cached_property
    def trials(self) -> dict[str, Trial]:
        return {trial.name: trial for study in self.studies.values() for trial in study.all_trials}

    @property
    def modelled(self) -> list[str]:
        """The corpora that a model is saved for."""
        return [corpus for corpus in self.subjects if self.runs_on(corpus)]

    @cached_property
    def by_key(self) -> dict[str, Subject]:
        return {subject.key: subject for subject in self.subjects.values()}

    @property
    def sources(self) -> list[str]:
        """Those that have to be fetched."""
        fetched = (s for name, s in self.subjects.items() if name not in self.user_files)
        return sorted({str(subject.spec.source) for subject in fetched})

    @property
    def papers(self) -> list[Study]:
        return [self.studies[name] for name in PAPERS if name in self.studies]

    @property
    def tables(self) -> list[str]:
        named = [name for study in self.studies.values() for name in study.tables]
        return named + ["claims"] * bool(self.papers)

    def section(self, name: str) -> Path:
        """Where a study leaves its part of the report."""
        return self.folder / "sections" / f"{name}.json"

    def probes(self, corpus: str) -> dict[str, Path]:
        """The folders of the scaling study's timing runs, by the workers that they use."""
        workers = [
            "one",
            *["threads"] * (self.config.threads > 1),
            *["ranks"] * (self.config.ranks > 1),
        ]
        return {name: self.folder / "probes" / corpus / name for name in workers}

    @cached_property
    def probe_runs(self) -> dict[str, Run]:
        corpora = self.studies["scaling"].corpora if "scaling" in self.studies else []
        return {corpus: papers.probe(self.config, self.subjects[corpus]) for corpus in corpora}

    def runs_on(self, corpus: str) -> list[Run]:
        return [run for run in self.runs.values() if run.corpus == self.subjects[corpus].key]

    def _check_names(self) -> None:
        config = self.config
        if config.name in _SHARED_FOLDERS:
            raise ConfigError(["name"], f"{self.folder} has another use; choose another name")
        for name in config.corpora.keys() & {*registry().corpora, GENERATED}:
            raise ConfigError(["corpora", name], "a built-in corpus has this name; choose another")
        for name in config.sweeps:
            if name.partition("-")[0] in STUDIES or name in ("claims", "runs"):
                raise ConfigError(
                    ["sweeps", name], "a built-in table has this name; choose another"
                )
        for index, name in enumerate(config.run):
            if name not in STUDIES and name not in config.sweeps:
                raise ConfigError(
                    ["run", index], unknown("study", name, [*STUDIES, *config.sweeps])
                )
        known = [*config.corpora, *registry().corpora]
        for name in [*STUDIES, *config.sweeps]:
            keys, listed = self._corpora(name)
            for index, corpus in enumerate(listed or ()):
                if corpus not in known:
                    raise ConfigError([*keys, "corpora", index], unknown("corpus", corpus, known))

    def _corpora(self, study: str) -> tuple[list[str], tuple[str, ...] | None]:
        """The study's place in the config, and the corpora listed there; None if it takes none."""
        if study in STUDIES:
            return [study], getattr(getattr(self.config, study), "corpora", None)
        return ["sweeps", study], self.config.sweeps[study].corpora

    def _study(self, name: str) -> Study:
        keys, listed = self._corpora(name)
        builder, usual = STUDIES.get(name, (None, ()))
        corpora = {} if listed is None else dict.fromkeys(listed or self.config.corpora or usual)
        if not corpora and not builder:
            raise ConfigError(keys, "say which `corpora` to run it on")
        subjects = [subject for corpus in corpora if (subject := self._subject(corpus))]
        return (
            builder(self.config, subjects)
            if builder
            else sweeps.sweep(name, self.config.sweeps[name], self.config.seeds, subjects)
        )

    def _subject(self, name: str) -> Subject | None:
        if name not in self.subjects and name not in self._missing:
            spec = self._own(name) if name in self.config.corpora else registry().corpora[name]
            if spec.source and registry().sources[spec.source].kind == "licensed":
                files = licensed_files(spec)
                if files is None:
                    wanted = ", ".join(entry for split in SPLITS for entry in getattr(spec, split))
                    self._missing[name] = f"found no copy of {wanted}"
                    return None
                self.user_files[name] = files
            self.subjects[name] = Subject(name, spec)
        return self.subjects.get(name)

    def _own(self, name: str) -> CorpusSpec:
        own = self.config.corpora[name]
        self.user_files[name] = {split: list(map(Path, getattr(own, split))) for split in SPLITS}
        for split, paths in self.user_files[name].items():
            for path in paths:
                if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a long name
                    raise ConfigError(["corpora", name, split], f"there is no file {path}")
        if own.features:
            try:
                templates_of(own.features)
            except InputError as error:
                raise ConfigError(["corpora", name, "features"], str(error)) from error
        return CorpusSpec(title=name, **own.model_dump())

    def _advice(self) -> str:
        where = next(iter(data_folders()), "a folder, and name it in MIXTRON_DATA")
        return "\n".join(
            [
                f"these corpora are licensed, and are never downloaded. Put your copy in {where}:",
                *(f"  {name}: {cause}" for name, cause in self._missing.items()),
                "To try mixtron without them: ./reproduce --configfile config/demo.yaml",
            ]
        )
