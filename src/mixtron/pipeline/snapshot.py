"""A plan is stored at the start, so that its jobs see the same, whatever is edited meanwhile."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from mixtron.config.extensions import load_plugin
from mixtron.errors import InputError
from mixtron.experiments.config import Config
from mixtron.experiments.plan import Plan
from mixtron.features.template_files import FROZEN_INPUTS
from mixtron.pipeline.packs import Pack
from mixtron.runs.corpus_keys import UserFiles
from mixtron.runs.folders import LOGS, RESULTS
from mixtron.runs.run import Run, short_hash
from mixtron.runs.stored import read_json
from mixtron.storage import atomic


@dataclass(frozen=True)
class Snapshot:
    """A snapshot holds a config, its runs and packs, its templates and its files' checksums."""

    config: dict[str, Any]
    templates: dict[str, str]
    user_files: dict[str, Any]
    plugins: dict[str, str]
    runs: dict[str, Any]  # by name
    packs: list[Pack] = field(default_factory=list)
    markers: str = ""  # the folder of the packs' markers
    forced: dict[str, int] = field(default_factory=dict)  # when each such run was last stored
    rows: dict[str, str] = field(default_factory=dict)  # the file and line of a sheet's corpora

    @classmethod
    def of(cls, plan: Plan) -> "Snapshot":
        """Take the snapshot of a plan."""
        config = plan.config.model_dump(mode="json", exclude_defaults=True)
        plugins = {name: load_plugin(name).sha256 for name in plan.config.plugins}
        # Naming the runs reads every template file, so it comes before the copy of FROZEN_INPUTS.
        runs = {run.name: run.as_json() for run in (*plan.runs.values(), *plan.probe_runs.values())}
        return cls(config, dict(FROZEN_INPUTS), plan.user_files, plugins, runs)

    @cached_property
    def path(self) -> Path:
        """It is saved in this file, which is named by its content."""
        return LOGS / "plans" / f"{short_hash(asdict(self))}.json"

    def save(self) -> Path:
        """Write it, and return where."""
        atomic.write(self.path, json.dumps(asdict(self)))
        return self.path

    @classmethod
    def activate(cls, path: Path) -> "Snapshot":
        """Read one, load its plugins, and pin its templates in this process."""
        stored = read_json(path)
        snapshot = cls(**stored | {"packs": [Pack(*pack) for pack in stored["packs"]]})
        for name, sha256 in snapshot.plugins.items():
            if load_plugin(name).sha256 != sha256:
                raise InputError("it was edited after the pipeline started; start again", name)
        FROZEN_INPUTS.update(snapshot.templates)
        return snapshot

    @property
    def folder(self) -> Path:
        """The config's own results go to this folder."""
        return RESULTS / self.config.get("name", Config.model_fields["name"].default)

    @property
    def keeps_models(self) -> bool:
        """This says whether every run's models are kept."""
        return bool(self.config.get("keep_models", "sweeps" in self.config))

    @cached_property
    def packs_by_job(self) -> dict[str, Pack]:
        """This maps the name of each job to its pack."""
        return {job: pack for pack in self.packs for job in pack.jobs}

    def run(self, name: str) -> Run:
        """Return the run or the probe of this name."""
        return Run.from_json(self.runs[name])

    def plan(self) -> Plan:
        """Make the plan again, without reading the user's files."""
        from mixtron.studies import config_model

        files = {name: UserFiles(*own) for name, own in self.user_files.items()}
        return Plan(config_model().model_validate(self.config), files)


def stored_at(run: Run) -> int:
    """Return the time at which a run's scores were written, in nanoseconds, or else 0."""
    scores = run.folder / "scores.json"
    return scores.stat().st_mtime_ns if scores.exists() else 0
