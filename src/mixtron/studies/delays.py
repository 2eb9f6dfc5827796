"""The rows of the studies `delay` and `pipelining`, as their views need them."""

from collections.abc import Iterator

import numpy as np

from mixtron.experiments.results import Frame, Options, groups, records
from mixtron.runs.stored import Row, corpus_record


def with_units(results: Frame, options: Options) -> Iterator[Row]:
    """Yield the rows with what a step is, the delay in tokens, and the bounds on the regret."""
    longest = results.groupby(["group", "loss"], dropna=False)["steps"].transform("max")
    for row in records(results.assign(is_last=results["steps"] == longest)):
        sentences, tokens = corpus_record(row["corpus_key"])["sizes"]["train"]
        is_by_token = "logistic" in (row["learner"], row["loss"])
        yield row | {
            "step": "token" if is_by_token else "sentence",
            "delay_tokens": row["delay"]
            if is_by_token
            else round(row["delay"] * tokens / sentences),
            # Some fixed weights reach `fixed`, so this is the lower bound.
            "regret": row["online"] - row["fixed"],
            "regret_high": row["online"] - row["fixed_low"],
        }


def with_growth(results: Frame, options: Options) -> Iterator[Row]:
    """Yield the rows with the power of the delay by which their stream's regret grows."""
    for own in groups(results, "stream"):
        can_fit = len(own) > 1 and own["regret"].min() > 0
        power = np.polyfit(np.log(own["delay"]), np.log(own["regret"]), 1)[0] if can_fit else np.nan
        yield from records(own.assign(power=power))
