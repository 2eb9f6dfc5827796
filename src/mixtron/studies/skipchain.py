"""How often the skip chain's solver ran out of time."""

from mixtron.experiments.results import Frame, Options


def tidy(results: Frame, options: Options) -> Frame:
    """Add up the windows that were decoded, and those that expired, over the seeds and in all."""
    counts = results[["decodings", "expired"]].fillna(0)
    return results.assign(
        **counts.groupby([results["group"], results["method"]]).transform("sum"),
        **counts.sum().add_prefix("all_"),
        test_links=results["test_links"].fillna(0),
        any_expired=bool(counts["expired"].any()),
        one_seed=len(options["seeds"]) == 1,
    )
