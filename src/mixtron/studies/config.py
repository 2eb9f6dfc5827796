"""The pipeline's configuration. Unknown keys are errors."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from mixtron.settings import Closed, Integer, Names, Positive, Seed, Task
from mixtron.sources.registry import OwnCorpus


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _file_name(name: str) -> str:
    if not (
        name[:1].isalnum() and len(name) <= 60 and all(c.isalnum() or c in "._-" for c in name)
    ):
        raise ValueError(f"{name!r} names files, so it may hold only letters, digits and . _ -")
    return name


Name = Annotated[
    str, BeforeValidator(lambda v: str(v) if type(v) is int else v), AfterValidator(_file_name)
]
NameList = Annotated[tuple[Name, ...], BeforeValidator(_listed)]
Count = Annotated[Integer, Field(ge=1)]
Seeds = Annotated[tuple[Seed, ...], BeforeValidator(_listed), Field(min_length=1)]
ShardCounts = tuple[Annotated[Integer, Field(ge=2)], ...]
Values = Annotated[list[Any], BeforeValidator(_listed), Field(min_length=1)]


class OnCorpora(Closed):
    corpora: NameList = ()
    """By default the config's own corpora, or if it has none, the study's usual ones."""


class Collins(OnCorpora):
    epochs: Count = 40
    """Of the perceptron."""
    gis_iterations: Count = 1000
    """Of MaxEnt as published."""
    lbfgs_iterations: Count = 200
    """The most for MaxEnt with a prior."""
    variances: tuple[Positive, ...] = Field((1.0, 4.0, 16.0, 64.0), min_length=1)
    """Of the prior; dev chooses one."""


class Converging(OnCorpora):
    epochs: Count = 400
    """The cap. A run that reaches it is marked as not converged."""
    tolerance: float = Field(0.5, ge=0)
    """See the setting of the same name."""


class McDonald(Converging):
    shards: Integer = Field(10, ge=2)
    """Of the main table, which is run with every seed."""
    shard_counts: ShardCounts = (2, 5, 25, 50, 100)
    """Run with the first seed only, and not for parsing."""
    parsing_orders: tuple[Annotated[Integer, Field(ge=1, le=2)], ...] = Field((1,), min_length=1)
    """1 is arcs with Eisner's decoder; 2 is the paper's model, with siblings and hill-climbing."""
    parsing_epochs: Count = 30
    """The cap for parsing."""
    parsing_seeds: Seeds | None = None
    """By default the config's."""
    parsing_tags: Literal["gold", "predicted"] = "gold"
    """The POS tags that parsers see."""


class Best(OnCorpora):
    candidates: dict[Task, Annotated[tuple[dict[str, Any], ...], Field(min_length=1)]] = Field(
        default={
            "pos": ({"c": 0.1}, {"c": 0.3}),
            "chunk": ({"c": 0.1}, {"c": 0.3}),
            "ner": ({"order": 1}, {"order": 2}),
            "parse": ({"order": 1}, {"order": 2}),
        }
    )
    """By task, changes to the defaults of `mixtron train`. Parsers are chosen for each order."""


class Scaling(Converging):
    shard_counts: ShardCounts = Field((2, 5, 10, 25, 50, 100, 250, 500, 1000), min_length=1)
    """One modelled worker for each shard."""
    shortfall: Positive = 2.0
    """The score to reach is the serial learner's best on dev, less this many points."""
    latency_microseconds: Positive = 20.0
    """Of the modelled network, when there are no MPI ranks to measure."""
    gigabytes_per_second: Positive = 1.25
    """Likewise."""


class Voting(OnCorpora):
    epochs: Count = 10
    """Of the perceptrons."""


class Kernels(OnCorpora):
    tokens: Count = 60_000
    """To train on, in whole sentences. The time grows with their square."""
    epochs: Count = 4
    """Of each kernel."""
    degrees: tuple[Annotated[Integer, Field(ge=2, le=6)], ...] = (2, 3, 4)
    """Of the polynomial kernels."""
    widths: tuple[Annotated[Positive, Field(ge=1)], ...] = (16.0,)
    """Of the Gaussian kernels."""


class Logistic(OnCorpora):
    hash_bits: tuple[Annotated[Integer, Field(ge=8, le=30)], ...] = (14, 18, 22)
    """To compare with no hashing."""
    epochs: Count = 10
    """Of SGD."""


class Reranking(OnCorpora):
    candidates: Annotated[Integer, Field(ge=2, le=200)] = 20
    """In each list."""
    cutoff: Count = 5
    """Keep the features that the lists of so many sentences have."""
    scales: tuple[Positive, ...] = Field((0.5, 1.0, 2.0, 4.0), min_length=1)
    """Of the tagger's log-probability; dev chooses one."""
    epochs: Count = 10
    """The most; dev chooses."""


class Delay(OnCorpora):
    delays: tuple[Annotated[Integer, Field(ge=1, le=1_000_000)], ...] = (10, 100, 1000)
    """To compare with none."""
    shards: Integer = Field(10, ge=2)
    """Of the iterative mixing that they are compared with."""
    epochs: Count = 10
    """Of each run; dev chooses among them."""
    bound: Positive = 1.0
    """Of the weights whose regret is measured."""


class SkipChain(OnCorpora):
    window: Count = 20
    """The most sentences that are decoded together."""
    seconds: Positive = 10.0
    """The solver's limit for one window."""
    seeds: Seeds = (1,)
    """Each takes minutes on each corpus."""
    epochs: Count = 10
    """The most; dev chooses."""


class Theorems(Closed):
    examples: Integer = Field(1000, ge=10, le=20_000)
    """In each generated problem."""
    shard_counts: ShardCounts = (2, 5, 10, 20, 50, 100)
    """Those above `examples` are left out."""


class Sweep(OnCorpora):
    base: dict[str, Any] = Field(default_factory=dict)
    """Settings of the run that the others are compared with, over the task's baseline."""
    grid: dict[str, Values] = Field(default_factory=dict)
    """Values to try for each setting, in every combination."""
    variants: dict[str, dict[str, Any]] = Field(default_factory=dict)
    """Named changes to the base."""
    leave_one_out: bool = False
    """Drop each feature group in turn."""
    add_one_in: bool = False
    """Add each feature group in turn to the `core` ones."""
    core: Names = ()
    """By default the first group."""
    sizes: tuple[Annotated[Positive, Field(le=1)], ...] = ()
    """Shares of the training data, for learning curves."""
    exclude: tuple[dict[str, Any], ...] = ()
    """Leave out the combinations that have all the values of one of these."""
    seeds: Seeds | None = None
    """By default the config's."""


class Config(Closed):
    name: Name = "default"
    """Results go to results/NAME/. By default, the name of the config file."""
    run: NameList = ()
    """The studies to run. By default the config's sweeps, or if it has none, the two papers."""
    seeds: Seeds = (1, 2, 3)
    """Scores are means over these."""
    corpora: dict[Name, OwnCorpus] = Field(default_factory=dict)
    """Your own corpora."""
    skip_missing: bool = False
    """Leave out licensed corpora that are not found, as long as one corpus is left."""
    collins2002: Collins = Collins()
    mcdonald2010: McDonald = McDonald()
    best: Best = Best()
    scaling: Scaling = Scaling()
    voting: Voting = Voting()
    kernels: Kernels = Kernels()
    logistic: Logistic = Logistic()
    reranking: Reranking = Reranking()
    delay: Delay = Delay()
    skipchain: SkipChain = SkipChain()
    theorems: Theorems = Theorems()
    sweeps: dict[Name, Sweep] = Field(default_factory=dict)

    threads: Count = 4
    """The most for one sharded run, or for each of its ranks."""
    ranks: Count = 1
    """With more than 1, iterative mixing runs across so many MPI ranks."""
    mpi_launcher: str | None = None
    """With {ranks} and {threads}. By default `srun` under Slurm and `mpiexec` elsewhere."""
    pack_minutes: float | None = Field(None, ge=0)
    """Pack short runs into jobs of about this length. By default 10 on a cluster, else 0."""
