"""Every score that the manual states is worded here from results/reference, and must be found there.

After refreshing a reference, a failure prints the words to put in the manual.
"""

import pandas as pd
import pytest

from mixtron import bundled


def table(name, query=None):
    frame = pd.read_csv(bundled.ROOT / f"results/reference/{name}.tsv", sep="\t")
    return frame.query(query) if query else frame


def row(*cells):
    return "| " + " | ".join("" if pd.isna(c) else str(c) for c in cells) + " |"


def readme():
    methods = {
        "averaged perceptron": "perc-avg",
        "MaxEnt by GIS": "me-cc",
        "MaxEnt with a prior": "me-l2",
    }
    for title, prefix in methods.items():
        cells = []
        for corpus, lower_is_better in (("conll2000-np", False), ("wsj-pos", True)):
            rows = table(
                "default/collins2002", f"corpus == '{corpus}' and method.str.startswith('{prefix}')"
            )
            chosen = rows.sort_values("dev", ascending=lower_is_better).iloc[0]
            cells += [f"{chosen['test']:.2f}", rows["paper_test"].max()]
        yield row(title, *cells)
    systems = {
        "serial": "serial",
        "one shard of 10": "subsample",
        "one-shot mixing": "mix",
        "iterative mixing": "iterative",
    }
    for title, system in systems.items():
        query = f"system == '{system}' and shards in (1, 10) and mixing == 'uniform' and weights == 'averaged'"
        ner, parser = table("default/mcdonald2010", query).itertuples()
        yield row(title, f"{ner.test:.2f}", ner.paper_dev, f"{parser.test:.2f}", parser.paper_test)
    verdicts = table("default/claims")["verdict"].to_list()
    counts = map(verdicts.count, ("holds", "inconclusive", "fails"))
    yield "Of {} tests of the papers' claims, {} hold, {} are inconclusive and {} fail".format(
        len(verdicts), *counts
    )
    yield f"Of the inconclusive ones, {table('default/claims')['cut_short'].sum()} rest on runs"


def reproducing():
    def count(claim, verdict):
        return len(table("full/claims", f"claim == '{claim}' and verdict == '{verdict}'"))

    corpora = table("full/collins2002")["corpus"].nunique()
    yield f"as published on {count('perceptron-beats-gis', 'holds')} of the {corpora} corpora"
    wins, losses = (count("perceptron-beats-prior", verdict) for verdict in ("holds", "fails"))
    yield f"it wins on {wins} and loses on {losses}"
    yield f"helps MaxEnt is confirmed on {count('cutoff-helps-maxent', 'holds')}"
    query = "shards in (1, 10) and mixing == 'uniform' and weights == 'averaged' and system in ('serial', 'iterative')"
    rows = table("licensed/mcdonald2010", query)
    yield "serial training scores {:.1f} and iterative mixing {:.1f}, where the paper has {} and {}".format(
        *rows["dev"], *rows["paper_dev"]
    )


def methods():
    errors = table("methods/voting", "corpus == 'wsj-pos' and problem == 'multiclass'").set_index(
        "method"
    )["test"]
    yield (
        "{voted:.1f}% error on POS tags, against {last:.1f}% for the last weights, {random:.1f}% for random ones,"
        " {naive Bayes:.1f}% for naive Bayes and {Rocchio:.0f}% for Rocchio"
    ).format_map(errors)
    kernels = table(
        "methods/kernels", "corpus == 'conll2000-np' and weights == 'averaged' and degree <= 2"
    )
    yield "token error from {:.1f}% to {:.1f}%".format(*kernels["test"])
    losses = -table("methods/logistic-differences", "variant == 'grid'")["difference"][::-1]
    yield "22 hash bits cost {:.1f} F, 18 cost {:.1f} and 14 cost {:.1f}".format(*losses)
    gains = table("licensed/reranking", "nbest == 20")["difference"]
    yield "it gains {:.1f} F, where the oracle gains {:.0f}".format(*gains)
    window, skip = table("licensed/skipchain", "method != 'chain'")["difference"]
    yield f"it gains {skip:.1f} F, and updating only once a window costs {-window:.1f}"

    def lost(query):
        changes = -table("methods/delay", f"learner != 'logistic' and {query}")["difference"]
        return f"{changes.min():.1f} to {changes.max():.1f}"

    yield f"{lost('delay == 100')} F at 100 and {lost('delay == 1000')} at 1,000"
    yield f"mixing 10 shards loses {lost('shards == 10')}"
    bounds = table("default/theorems")
    yield f"All stay within {(bounds['weighted_mistakes'] / bounds['mistake_bound']).max():.0%} of the bound"
    wrong = table("default/theorems-counter-example")["wrong"]
    yield "one-shot mixing ends with {} wrong, and iterative mixing with {}".format(*wrong)
    best = table("best/best")
    yield (
        "Every one passes" if (best["test"] > best["paper_test"]).all() else "Not every one passes"
    )


@pytest.mark.parametrize(
    ("page", "findings"),
    [("README.md", readme), ("docs/reproducing.md", reproducing), ("docs/methods.md", methods)],
)
def test_the_manual_says_what_the_reference_holds(page, findings):
    text = " ".join((bundled.ROOT / page).read_text().split())
    missing = [words for words in findings() if " ".join(words.split()) not in text]
    assert not missing, "\n".join(missing)
