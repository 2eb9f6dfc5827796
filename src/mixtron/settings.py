"""What a run can be told: one flat set of names for the config, the CLI, the API and the tables.

A field's default is its neutral value. It is left out of a run's hash and so must never change;
what `mixtron train` does unless told otherwise is in defaults.py.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from mixtron.errors import InputError, unknown

Task = Literal["pos", "chunk", "ner", "parse"]
TASKS: tuple[str, ...] = get_args(Task)
SPAN_TASKS = ("chunk", "ner")
MANY_LABELS = 64  # past this, whatever costs labels^2 a token is not used unless it is asked for
SCORE_NAMES = {"pos": "accuracy", "chunk": "F", "ner": "F", "parse": "UAS"}
Learner = Literal["perceptron", "mira", "ssvm", "logistic", "maxent", "crf", "hmm"]
STRUCTURED_LEARNERS = ("perceptron", "mira", "ssvm")  # online, and for any structure
ONLINE_LEARNERS = (*STRUCTURED_LEARNERS, "logistic")

Integer = Annotated[int, Field(strict=True)]
Seed = Annotated[Integer, Field(ge=0, lt=2**63)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False, strict=True)]
Names = Annotated[tuple[str, ...], BeforeValidator(lambda v: (v,) if isinstance(v, str) else v)]


class Closed(BaseModel):
    """A frozen record that refuses unknown keys."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True
    )


class Settings(Closed):
    features: str = "words"
    """A preset's name, or the path of a template file."""
    without: Names = ()
    """Feature groups to leave out."""
    cutoff: Integer = Field(0, ge=0)
    """Keep the (predicate, label) pairs seen this often in the gold training data; 0 keeps all."""
    hash_bits: Integer = Field(0, ge=0, le=30)
    """Hash the features into 2^bits weights; 0 gives each its own."""
    order: Integer = Field(1, ge=0, le=2)
    """How many previous labels a label is scored with; for parsing, 2 adds adjacent siblings."""
    scheme: Literal["input", "io", "iob1", "iob2", "iobes", "bilou"] = "input"
    """The tag scheme to learn spans in. Output is always in the input's."""
    legal: bool = False
    """Decode only label sequences that the scheme allows."""
    projective: bool = False
    """Parse only to trees without crossing arcs."""
    tags: Literal["gold", "predicted"] = "gold"
    """Parse with the file's POS tags, or with those of our own tagger, jackknifed in training."""

    learner: Learner = "perceptron"
    """What learns the weights."""
    weights: Literal["averaged", "last"] = "averaged"
    """Which of an online learner's weights the model keeps."""
    optimizer: Literal["lbfgs", "gis"] = "lbfgs"
    """MaxEnt's: L-BFGS with a Gaussian prior, or generalised iterative scaling with none."""
    variance: Positive = 16.0
    """Of the Gaussian prior of `logistic`, `maxent` and `crf`."""
    c: Positive = 0.1
    """The price of a margin violation for `ssvm`, and the longest step of `mira`."""
    rate: Positive = 0.1
    """The first step size of `logistic`."""
    bound: float = Field(0.0, ge=0, allow_inf_nan=False, strict=True)
    """Project an online learner's weights onto [-bound, bound] after each update; 0 does not."""

    system: Literal["serial", "subsample", "mix", "iterative"] = "serial"
    """All data in turn; one shard only; shards mixed once; shards mixed every round."""
    shards: Integer = Field(1, ge=1)
    """How many parts the training data is cut into. More than 1 implies `iterative`."""
    mixing: Literal["uniform", "error"] = "uniform"
    """Weigh the shards equally, or by their mistakes."""
    assignment: Literal["random", "contiguous"] = "random"
    """How sentences are dealt to shards."""
    rounds: Integer = Field(1, ge=1, le=100_000)
    """How often in an epoch `iterative` mixes."""
    delay: Integer = Field(0, ge=0, le=1_000_000)
    """Apply each update so many steps after it was computed. For one shard only."""

    epochs: Integer = Field(20, ge=1)
    """The most passes over the data; for a batch learner, iterations."""
    patience: Integer = Field(0, ge=0)
    """Stop after this many dev scores without a new best; 0 never does."""
    tolerance: float = Field(0.0, ge=0, allow_inf_nan=False, strict=True)
    """Converged: the training mistakes have fallen by less than this percentage; 0 is never."""
    score_every: Integer = Field(1, ge=1)
    """Score dev after every so many epochs."""
    fraction: Positive = Field(1.0, le=1)
    """Train on this share of the training sentences, drawn by the seed."""
    refit: bool = False
    """Train again on train plus dev, for the number of epochs that dev chose."""
    seed: Seed = 1
    """Of the shuffles, the shards and the fraction."""

    @model_validator(mode="before")
    @classmethod
    def _follow_from_the_others(cls, values: Any) -> Any:
        if isinstance(values, dict) and values.get("shards", 1) != 1:
            values = {"system": "iterative", **values}
        if isinstance(values, dict) and values.get("learner") == "hmm":
            values = {**values, "features": "hmm", "without": ()}
        return values

    @model_validator(mode="after")
    def _refuse_contradictions(self) -> Self:
        if not self.online and self.system != "serial":
            raise ValueError(f"{self.learner} is a batch learner, so it takes no shards or system")
        if self.system == "serial" and self.shards > 1:
            raise ValueError(f"system serial contradicts {self.shards} shards")
        if self.delay and (self.shards > 1 or not self.online):
            raise ValueError("delay is for an online learner on one shard")
        if self.optimizer == "gis" and self.learner != "maxent":
            raise ValueError(f"optimizer gis is for maxent, not for {self.learner}")
        if self.hash_bits and (self.learner == "hmm" or self.optimizer == "gis"):
            raise ValueError("hashing gives features signs, which counting (hmm, gis) cannot use")
        if self.learner == "crf" and self.order == 2:
            raise ValueError("the crf is of first order; use order 1, with `pair:` templates")
        return self

    @property
    def online(self) -> bool:
        return self.learner in ONLINE_LEARNERS

    @property
    def regularised(self) -> bool:
        """Whether it minimises |w|^2 / 2 + price x (the sum of its losses), online."""
        return self.learner in ("ssvm", "logistic")

    @property
    def price(self) -> float:
        return self.variance if self.learner == "logistic" else self.c

    def require_fit_for(self, task: str) -> None:
        if task == "parse" and self.learner not in STRUCTURED_LEARNERS:
            raise InputError(f"a parser's learner is one of {', '.join(STRUCTURED_LEARNERS)}")
        if task == "parse" and (self.cutoff or not self.order or self.hash_bits < 8):
            raise InputError("a parser takes order 1 or 2, hash_bits of 8 or more, and no cutoff")

    def idle(self, task: str) -> set[str]:
        """The settings that can have no effect, given the others."""
        idle_when = {
            ("scheme", "legal"): task not in SPAN_TASKS,
            ("projective", "tags"): task != "parse",
            ("weights", "tolerance", "bound"): not self.online,
            ("variance",): self.learner not in ("logistic", "maxent", "crf")
            or self.optimizer == "gis",
            ("rate",): self.learner != "logistic",
            ("c",): self.learner not in ("mira", "ssvm"),
            ("features", "without", "cutoff", "epochs", "patience", "score_every"): self.learner
            == "hmm",
            ("system", "assignment"): self.shards == 1,
            ("mixing",): self.shards == 1 or self.system == "subsample",
            ("rounds",): self.shards == 1 or self.system != "iterative",
            ("seed",): not self.online and self.fraction == 1,
        }
        return {name for names, idle in idle_when.items() if idle for name in names}

    def essential(self, task: str) -> dict[str, Any]:
        """The settings that are neither neutral nor idle."""
        values = self.model_dump(mode="json", exclude_defaults=True, exclude=self.idle(task))
        return {"system": self.system, **values} if self.shards > 1 else values


def require_task(task: str) -> None:
    if task not in TASKS:
        raise InputError(unknown("task", task, TASKS))


def checked_settings(values: Mapping[str, Any]) -> Settings:
    try:
        return Settings.model_validate(dict(values))
    except ValidationError as error:
        raise InputError(explain(error, Settings)[1]) from error


def explain(error: ValidationError, model: type[BaseModel]) -> tuple[tuple[Any, ...], str]:
    """The path to the first offending key, and one line on what is wrong with it."""
    first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    path = first["loc"]
    if first["type"] == "extra_forbidden":
        schema = model.model_json_schema()
        records = [schema] if len(path) == 1 else schema.get("$defs", {}).values()
        known = sorted({key for record in records for key in record.get("properties", ())})
        where, cause = path[:-1], unknown("key", path[-1], known)
    elif first["type"] in ("value_error", "missing"):
        where, cause = path, first["msg"].removeprefix("Value error, ")
    else:
        expected = first["msg"].replace("Input should", "should").replace("tuple", "list")
        where, cause = path, f"{expected}, not {first['input']!r:.60}"
    return path, f"{'.'.join(map(str, where))}: {cause}" if where else cause
