"""Whether the perceptron's mistakes stayed within their bounds."""

from mixtron.experiments.results import Frame, Options


def tidy(results: Frame, options: Options) -> Frame:
    """Add what each row measures, whether its bound holds, and its mixing rule if it has one."""
    return results.assign(
        metric=results["mistake_bound"].notna().map({True: "mistakes", False: "wrong"}),
        holds=results["weighted_mistakes"] <= results["mistake_bound"],
        rule=results["mixing"].where((results["shards"] > 1) & (results["system"] != "minibatch")),
    )
