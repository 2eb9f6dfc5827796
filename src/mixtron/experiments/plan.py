"""All that a config asks for, checked before any job starts. It imports nothing heavy."""

import fnmatch
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from pathlib import Path

from pydantic import ValidationError

from mixtron.config.validation import explain
from mixtron.corpus.paths import corpus_files, on_disk
from mixtron.errors import ConfigError, InputError, unknown
from mixtron.experiments.arms import GENERATED, StudyCorpus
from mixtron.experiments.claims import figure_name
from mixtron.experiments.config import Config
from mixtron.experiments.design import Design
from mixtron.experiments.study import Study, is_listed
from mixtron.features.lexicons.settings import LexiconSource
from mixtron.features.template_files import FROZEN_INPUTS
from mixtron.runs.corpus_keys import UserFiles, corpus_key
from mixtron.runs.folders import PANEL, RESULTS, SHARED, file_stem
from mixtron.runs.lexicons import check_lexicon, public_lexicon
from mixtron.runs.run import Run, templates_of
from mixtron.sources.local import TRY_THE_DEMO, licensed_files, where_to_put_files
from mixtron.sources.registry import SPLITS, CorpusSpec, registry
from mixtron.tasks import TASKS

PAPERS = ("collins2002", "mcdonald2010")  # the studies of a config that names none
VERDICT_TABLES = ("verdicts", "claims", "moderators")
PAPER_TABLES = ("replication", "sensitivity", "variations")
FOREST = "verdicts"
_FOR_ALL_CORPORA = {"corpora", "by_corpus", "shown", "unpooled"}


class Plan:
    """A config's studies, with their corpora and runs.

    Making one reads the user's corpus and template files, unless it is given the `user_files` of an
    earlier plan, whose templates must then be pinned.
    """

    def __init__(self, config: Config, user_files: Mapping[str, UserFiles] | None = None) -> None:
        if user_files is None:
            FROZEN_INPUTS.clear()
        self.config = config
        self.folder = RESULTS / config.name
        self.corpora: dict[str, StudyCorpus] = {}
        self.user_files = dict(user_files or {})  # by corpus name
        self._missing: dict[str, str] = {}  # licensed corpora, each with the cause
        self.tasks: dict[str, str] = {}  # of all the corpora that its studies list
        self._patterns: dict[str, str] = {}  # notes on them
        self._check_names()
        names = self.study_names = dict.fromkeys(config.run or config.sweeps or PAPERS)
        self.designs = {name: design for name in names if (design := self._design(name)).arms}
        for own in config.only:
            if not any(self._is_of(name, own) for name in self.tasks):
                known = [*dict.fromkeys(self.tasks.values()), *self.tasks]
                raise ConfigError(["only"], unknown("task or corpus", own, known))
        self._check_outputs()
        is_whole = not (self._missing or config.only)
        self._unsuited = [name for name in names if name not in self.designs and is_whole]
        used = {corpus for design in self.designs.values() for corpus in design.corpora}
        if self._missing and not (config.skip_missing and used):
            raise InputError(self._advice())
        if not self.designs:
            raise ConfigError(["run"], "; ".join(map(self._lacks_a_corpus, names)))
        self.corpora = {name: corpus for name, corpus in self.corpora.items() if name in used}
        if user_files is None:
            for key, (source, _) in self.lexicons.items():
                check_lexicon(source, key)

    @property
    def notes(self) -> list[str]:
        """What the user is told before anything starts."""
        skipped = [f"{name} is left out: {cause}" for name, cause in self._missing.items()]
        skipped += [f"{self._lacks_a_corpus(name)}, so it is left out" for name in self._unsuited]
        return (
            skipped
            + [*self._patterns.values()]
            + [note for design in self.designs.values() for note in design.notes]
        )

    @cached_property
    def runs(self) -> dict[str, Run]:
        """Every run by name, each after those upstream of it."""
        wanted = (run for design in self.designs.values() for run in design.runs)
        return {run.name: run for run in with_upstream(wanted)}

    @property
    def ordinary_runs(self) -> list[Run]:
        """The runs that have dev and test scores."""
        return [run for run in self.runs.values() if not run.method]

    @cached_property
    def lexicons(self) -> dict[str, tuple[LexiconSource, Run]]:
        """Every lexicon by its key, with a run that uses it."""
        runs = self.runs.values()
        return {key: (source, run) for run in runs for source, key in run.lexicons.items()}

    @cached_property
    def models(self) -> dict[str, StudyCorpus]:
        """The corpora that a model is saved for, by the stems of the files."""
        return {file_stem(name): own for name, own in self.corpora.items() if self.runs_on(name)}

    @cached_property
    def by_key(self) -> dict[str, StudyCorpus]:
        """The corpora, by the keys that runs know them by."""
        return {corpus.key: corpus for corpus in self.corpora.values()}

    @property
    def datasets(self) -> list[str]:
        """The datasets that have to be fetched."""
        fetched = (c for name, c in self.corpora.items() if name not in self.user_files)
        public = filter(None, (public_lexicon(source) for source, _ in self.lexicons.values()))
        return sorted({str(c.spec.dataset) for c in fetched} | {each.dataset for each in public})

    @property
    def has_claims(self) -> bool:
        """Whether any of its studies has claims to judge."""
        return any(design.study.claims for design in self.designs.values())

    @property
    def papers(self) -> dict[str, Study]:
        """Its studies that test a paper's claims."""
        studies = {name: design.study for name, design in self.designs.items()}
        return {name: study for name, study in studies.items() if study.paper and study.claims}

    @property
    def keeps_evidence(self) -> bool:
        """Whether it is of papers alone, and so its tables can be made again without its runs."""
        studies = map(self.study, self.study_names)
        return all(own.paper for own in studies) and len(self.ordinary_runs) == len(self.runs)

    @property
    def is_beside_the_panel(self) -> bool:
        """Whether its report quotes the committed panel."""
        return bool(self.papers) and self.config.name != PANEL.name

    @property
    def tables(self) -> list[str]:
        """The names of the studies' tables and of the claims'."""
        named = [name for design in self.designs.values() for name in design.tables]
        return [*named, *VERDICT_TABLES * self.has_claims, *PAPER_TABLES * bool(self.papers)]

    @property
    def figures(self) -> list[str]:
        """The names of the studies' figures and of the forest plot."""
        named = [name for own in self.designs.values() for name in own.figures(own.groups)]
        return [*named, FOREST] if self.has_claims else named

    def probes(self, corpus: str) -> dict[str, Path]:
        """Return the folders of a study's timing runs, by the workers that they use."""
        counts = {"threads": self.config.threads, "ranks": self.config.ranks}
        workers = ["one", *(name for name, count in counts.items() if count > 1)]
        return {name: self.folder / "probes" / file_stem(corpus) / name for name in workers}

    @cached_property
    def probe_runs(self) -> dict[str, Run]:
        """The timing runs, by their corpora's stems."""
        probes = (each for design in self.designs.values() for each in design.probes.items())
        return {file_stem(corpus): run for corpus, run in probes}

    def runs_on(self, corpus: str) -> list[Run]:
        """Return the ordinary runs on a corpus's own splits."""
        key = self.corpora[corpus].key
        return [run for run in self.ordinary_runs if run.corpus == key and not run.fold]

    def _check_names(self) -> None:
        config, studies = self.config, [*self.config.studies, *self.config.sweeps]
        if self.folder in SHARED:
            raise ConfigError(["name"], f"{self.folder} has another use; choose another name")
        for name in config.corpora.keys() & {*registry().corpora, GENERATED}:
            raise ConfigError(["corpora", name], "a built-in corpus has this name; choose another")
        stems = {name: name for name in registry().corpora}
        for name in config.corpora:
            if (other := stems.setdefault(file_stem(name), name)) != name:
                raise ConfigError(["corpora", name], f"{other} has the same files; rename it")
        for name in config.sweeps.keys() & {*config.studies, *VERDICT_TABLES, "runs"}:
            raise ConfigError(["sweeps", name], "a built-in table has this name; choose another")
        for index, name in enumerate(config.run):
            if name not in studies:
                raise ConfigError(["run", index], unknown("study", name, studies))
        for name in studies:
            self._matching(
                name, getattr(config.sweeps.get(name) or getattr(config, name), "corpora", ())
            )

    def _matching(self, study: str, patterns: Iterable[str]) -> list[str]:
        """Name the corpora that a study lists.

        A pattern is of the config's own corpora. If it matches none, it is of the public ones, or
        failing those too, of the licensed and generated ones.
        """
        known, names = registry().corpora, []
        public = [
            n for n, c in known.items() if registry().datasets[str(c.dataset)].kind == "public"
        ]
        for index, pattern in enumerate(patterns):
            tiers = self.config.corpora, public, known
            matches = (fnmatch.filter(tier, pattern) for tier in tiers)
            if not (found := next(filter(None, matches), None)):
                cause = unknown("corpus", pattern, [*self.config.corpora, *known])
                cause = f"no corpus matches {pattern!r}" if {*"*?["} & {*pattern} else cause
                raise ConfigError([*self._keys_of(study), "corpora", index], cause)
            if self.config.corpora and pattern not in known and found[0] in known:
                said = (
                    f"{pattern} matches none of your corpora, so it stands for {', '.join(found)}"
                )
                self._patterns[pattern] = said
            names += found
        return list(dict.fromkeys(names))

    def _check_outputs(self) -> None:
        owners = {f"table {table}": paper for table in PAPER_TABLES for paper in self.papers}
        for name in sorted(self.designs, key=self.config.sweeps.__contains__):
            design = self.designs[name]
            figures = (f"figure {figure}" for figure in design.figures(design.groups))
            for claim in design.study.claims:
                if owners.setdefault(figure_name(name, claim), claim) != claim:
                    cause = "its figure would have the file name of another claim's; rename it"
                    raise ConfigError([*self._keys_of(name), "claims", claim], cause)
            for output in [*(f"table {table}" for table in design.tables), *figures]:
                if (owner := owners.setdefault(output, name)) != name:
                    cause = f"{owner} has the {output} too; choose another name"
                    raise ConfigError(self._keys_of(name), cause)

    def _keys_of(self, study: str) -> list[str]:
        return ["sweeps", study] if study in self.config.sweeps else [study]

    def _design(self, name: str) -> Design:
        study, file = self.study(name), self.config.studies.get(name)
        try:
            names = self._matching(
                name, study.corpora or self.config.corpora or study.usual_corpora
            )
        except ConfigError as error:
            assert file, "a config's own names have been checked"
            raise file.error_at(
                ["corpora" if study.corpora else "usual_corpora"], error.problem
            ) from error
        if list(study.arms) == [GENERATED]:
            names = []
        elif not names:
            raise ConfigError(self._keys_of(name), "say which `corpora` to run it on")
        for key in file.options_by_corpus if file else ():
            for corpus in study.options[key].keys() - names:
                raise ConfigError([name, key, corpus], unknown("corpus", corpus, names))
        for key in ("shown", "unpooled", "subsets"):
            patterns = chain(*study.subsets.values()) if key == "subsets" else getattr(study, key)
            for own in patterns if key in study.options else ():
                if not fnmatch.filter(names, own):
                    raise ConfigError([name, key], unknown("corpus", own, names))
        corpora = [c for c in map(self._corpus, names) if c and study.kind_of(c.task)]
        own = {corpus: self.study(name, corpus) for corpus in study.options.get("by_corpus", ())}
        try:
            return Design.of(name, study, corpora, own)
        except ConfigError as error:
            if file and not set(error.keys[:1]) & study.options.keys():
                raise file.error_at(error.keys, error.cause) from error
            raise ConfigError([*self._keys_of(name), *error.keys], error.problem) from error

    def study(self, name: str, corpus: str = "") -> Study:
        """Give a sweep or a registered study, with any values that `by_corpus` has for a corpus."""
        config = self.config
        if sweep := config.sweeps.get(name):
            own = {"title": f"Sweep: {name}", "seeds": sweep.seeds or config.seeds}
            return Study.model_validate(dict(sweep) | own)
        model = config.studies[name].options_model
        options = getattr(config, name) or model()
        if corpus:
            keys, values = [name, "by_corpus", corpus], dict(options)["by_corpus"][corpus]
            for key in values.keys() & _FOR_ALL_CORPORA:
                raise ConfigError([*keys, key], "this is the same for all corpora")
            try:
                options = model.model_validate(dict(options) | values)
            except ValidationError as error:
                where, cause = explain(error, model)
                raise ConfigError([*keys, *where], cause) from error
        return config.studies[name].study(options, config.seeds, config.threads * config.ranks)

    def _lacks_a_corpus(self, name: str) -> str:
        tasks = (task.name for task in TASKS.values() if self.study(name).kind_of(task))
        return f"{name} needs a corpus of task {' or '.join(tasks)}"

    def _corpus(self, name: str) -> StudyCorpus | None:
        if name not in self.corpora and name not in self._missing:
            spec = self._own(name) if name in self.config.corpora else registry().corpora[name]
            self.tasks[name] = spec.task
            if self.config.only and not any(self._is_of(name, own) for own in self.config.only):
                return None
            licensed = spec.dataset and registry().datasets[spec.dataset].kind == "licensed"
            if licensed and name not in self.user_files:
                if (files := licensed_files(spec)) is None:
                    wanted = ", ".join(entry for split in SPLITS for entry in getattr(spec, split))
                    self._missing[name] = f"found no copy of {wanted}"
                    return None
                self.user_files[name] = UserFiles.of(files)
            key = corpus_key(name, spec, self.user_files.get(name))
            self.corpora[name] = StudyCorpus(name, spec, key)
        return self.corpora.get(name)

    def _is_of(self, corpus: str, part: str) -> bool:
        return part == self.tasks[corpus] or is_listed(corpus, [part])

    def _own(self, name: str) -> CorpusSpec:
        own = self.config.corpora[name]
        public = [key for key, dataset in registry().datasets.items() if dataset.kind != "licensed"]
        if own.dataset is not None and own.dataset not in public:
            raise ConfigError(["corpora", name, "dataset"], unknown("dataset", own.dataset, public))
        if own.dataset is None and name not in self.user_files:
            files = {part: _files_of(name, part, given) for part, given in own.parts.items()}
            self.user_files[name] = UserFiles.of(files)
        if own.features:
            try:
                templates_of(own.features)
            except InputError as error:
                raise ConfigError(["corpora", name, "features"], str(error)) from error
        return CorpusSpec(title=name, **own.model_dump())

    def _advice(self) -> str:
        where = where_to_put_files()
        return "\n".join(
            [
                f"these corpora are licensed, and are never downloaded. Put your copy in {where}:",
                *(f"  {name}: {cause}" for name, cause in self._missing.items()),
                TRY_THE_DEMO,
            ]
        )


def _files_of(corpus: str, split: str, arguments: Iterable[str]) -> list[Path]:
    """Expand the files, folders, globs and zips that a split of a user's corpus names."""
    keys = ["corpora", corpus, *split.replace("test:", "tests:").split(":")]
    try:
        files = [file for argument in arguments for file in corpus_files(argument)]
    except InputError as error:
        raise ConfigError(keys, str(error)) from error
    for path in map(on_disk, files):
        if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a long name
            raise ConfigError(keys, f"there is no file {path}")
    return files


def with_upstream(runs: Iterable[Run]) -> Iterator[Run]:
    """Yield some runs, each after those upstream of it."""
    for run in runs:
        yield from with_upstream(run.upstream)
        yield run
