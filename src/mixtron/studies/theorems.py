"""Whether the perceptron's mistakes stayed within their bounds."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame


def tidy(results: DataFrame, options: dict[str, Any]) -> DataFrame:
    """Add what each row measures, whether its bound holds, and its mixing rule if it has one."""
    return results.assign(
        metric=results["mistake_bound"].notna().map({True: "mistakes", False: "wrong"}),
        holds=results["weighted_mistakes"] <= results["mistake_bound"],
        rule=results["mixing"].where((results["shards"] > 1) & (results["system"] != "minibatch")),
    )
