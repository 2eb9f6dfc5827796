"""The settings of the schedules."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from mixtron.config.validation import Integer, Seed, name_in
from mixtron.learners.catalogue import LearnerSettings
from mixtron.parallel.mixing import MIXINGS, MixingRule

# The first mistakes are large and alike, so delaying their updates would make the weights swing.
_AUTO_DELAY, _AUTO_WARM_UP = 12, 1000


class ScheduleSettings(LearnerSettings):
    """A learner's settings, with how its examples are shared out and when their updates meet."""

    system: Literal["serial", "subsample", "mix", "iterative", "minibatch"] = "serial"
    """Train on all data in turn, on one shard only, on shards that are mixed once, on shards that
    are mixed every round, or on batches of one example from each shard."""
    shards: Integer = Field(1, ge=1)
    """Cut the training data into so many parts, which is also a minibatch's size. More than 1
    implies `iterative`. The pipeline uses no more than there are sentences."""
    mixing: Annotated[str, name_in(MIXINGS)] = "uniform"
    """Weigh shards equally or by their mistakes, or mix a weight among those that change it."""
    assignment: Literal["random", "contiguous"] = "random"
    """Deal the sentences to shards at random, or in contiguous stretches."""
    rounds: Integer = Field(1, ge=1, le=100_000)
    """Mix so often in an epoch of `iterative`. Per-weight mixing adds rounds to early epochs."""
    mix_every: Integer = Field(1, ge=1)
    """Mix only after so many epochs of `iterative`, and after the last, in place of `rounds`."""
    delay: Annotated[Integer, Field(ge=0, le=1_000_000)] | Literal["auto"] = 0
    """On one shard, apply each update so many steps after it was computed, so that threads can
    share the steps. `auto` starts at 0, and grows by 1 in 1,000 steps up to 12."""
    shuffle: bool = True
    """Shuffle each shard before every epoch. If false, it keeps the corpus's order."""
    permutation: Seed = 0
    """Reorder 20 stretches of the corpus by this seed before training; 0 does not."""
    seed: Seed = 1
    """This seeds the shuffles, the shards and the fraction."""
    epochs: Integer = Field(20, ge=1)
    """Make at most so many passes over the data, or iterations of a batch learner."""

    @model_validator(mode="before")
    @classmethod
    def _shards_imply_mixing(cls, values: Any) -> Any:
        sharded = isinstance(values, dict) and values.get("shards", 1) != 1
        if sharded and values.get("delay") == "auto":
            values = values | {"delay": 0}
        return {"system": "iterative", **values} if sharded else values

    @model_validator(mode="after")
    def _refuse_a_contradictory_schedule(self) -> Self:
        if self.system == "serial" and self.shards > 1:
            raise ValueError(f"system serial contradicts {self.shards} shards")
        if self.delay and self.shards > 1:
            raise ValueError("delay is for an online learner on one shard")
        return self

    def unused_in_schedule(self) -> set[str]:
        """Return those of these settings that can have no effect."""
        if self.shards == 1:
            return {"system", "assignment", "mixing", "rounds", "mix_every"}
        if self.system == "iterative":
            return {"rounds"} if self.mix_every > 1 else set()
        return {"rounds", "mix_every", *["mixing"] * (self.system != "mix")}

    @property
    def mixing_rule(self) -> MixingRule:
        """The rule that mixes the shards. Where there is nothing to choose, it is uniform."""
        return MIXINGS["uniform" if "mixing" in self.unused_in_schedule() else self.mixing]

    @property
    def epochs_a_mix(self) -> int:
        """The epochs from one mix to the next."""
        return 1 if "mix_every" in self.unused_in_schedule() else self.mix_every

    def mixes_after(self, epoch: int) -> bool:
        """Say whether an epoch leaves weights that can be scored, kept or resumed from."""
        return epoch % self.epochs_a_mix == 0 or epoch >= self.epochs

    @property
    def delay_and_warm_up(self) -> tuple[int, int]:
        """The longest delay, and the steps in which it grows by 1, or 0 if it does not grow."""
        if self.delay != "auto":
            return self.delay, 0
        return (_AUTO_DELAY, _AUTO_WARM_UP) if self.shards == 1 else (0, 0)

    def most_workers(self, ranks: int = 1) -> int:
        """Count the threads of a rank that have work: one for each shard, or 3 steps of delay."""
        shards = 1 if self.system == "subsample" else -(-self.shards // ranks)
        return max(shards, self.delay_and_warm_up[0] // 3)

    @property
    def draws_at_random(self) -> bool:
        """Whether the seed decides which examples a shard has, or the order of its visits."""
        return self.shuffle or (self.shards > 1 and self.assignment == "random")

    @property
    def adds_up_shards(self) -> bool:
        """Whether the mix is nearer to the sum of the shards' changes than to their mean."""
        return self.mixing_rule.adds_up and self.system == "iterative"
