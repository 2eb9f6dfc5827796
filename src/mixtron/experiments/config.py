"""The pipeline's configuration, less the key that each study adds. Unknown keys are errors."""

from collections.abc import Mapping
from typing import ClassVar

from pydantic import Field

from mixtron.config.validation import StrictModel
from mixtron.experiments.study_files import StudyFile
from mixtron.experiments.sweep import Sweep
from mixtron.experiments.values import CorpusName, Count, Name, NameList, Paths, Patterns, Seeds
from mixtron.sources.registry import OwnCorpus


class Config(StrictModel):
    """What to run, on which corpora and with how many workers."""

    studies: ClassVar[Mapping[str, StudyFile]] = {}  # each has a key, with its options or None

    name: Name = "default"
    """Results go to results/NAME/. By default, the name of the config file."""
    run: NameList = ()
    """The studies to run. By default the config's sweeps, or if it has none, the two papers."""
    seeds: Seeds = (1, 2, 3)
    """Scores are means over these."""
    corpora: dict[CorpusName, OwnCorpus] = Field(default_factory=dict)
    """Your own corpora."""
    corpus_sheet: str | None = None
    """This TSV lists more of them: a row for each, with its `name` and a column for each key."""
    only: Patterns = ()
    """Run only the corpora of these tasks, names or patterns, as a part of a long config."""
    skip_missing: bool = False
    """Leave out licensed corpora that are not found, as long as one corpus is left."""
    sweeps: dict[Name, Sweep] = Field(default_factory=dict)
    """Your own studies."""

    threads: Count = 4
    """The most for one sharded run or CRF, or for each MPI rank."""
    ranks: Count = 1
    """With more than 1, iterative mixing runs across so many MPI ranks."""
    mpi_launcher: str | None = None
    """With {ranks} and {threads}. By default `srun` under Slurm and `mpiexec` elsewhere."""
    pack_minutes: float | None = Field(None, ge=0)
    """Pack runs into jobs of about this length, or with 0, give each run a job of its own.

    By default it is 10 on a cluster, and on one machine there is no limit.
    """
    plugins: Paths = ()
    """These files or modules register token attributes, learners, tasks, methods or studies."""
    keep_models: bool | None = None
    """Keep every run's models in its folder. By default a config that has sweeps does."""
