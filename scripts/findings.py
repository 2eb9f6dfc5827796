"""Write docs/findings.md, and the README's answer, from the tables in results/reference."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from answers import points, worded

from mixtron import bundled

_README_BLOCK = re.compile(r"(?<=findings\.py -->\n).*(?=<!-- end of the answer)", re.DOTALL)


def table(name: str, query: str = "") -> Any:
    """Load a table of the reference, or some of its rows."""
    frame = pd.read_csv(bundled.ROOT / f"results/reference/{name}.tsv", sep="\t")
    return frame.query(query) if query else frame


def link(text: str, name: str) -> str:
    """Link to a table of the reference."""
    return f"[{text}](../results/reference/{name}.md)"


def by_corpus(rows: Any, prefix: str = "") -> str:
    """Word some rows' differences, each with its corpus."""
    return "; ".join(f"{points(row, prefix, 1)} on `{row['corpus']}`" for _, row in rows.iterrows())


def change_table(lines: dict[str, tuple[Any, str]]) -> str:
    """Tabulate differences by corpus. Each line has a title, its rows and their columns' prefix."""
    cells = {
        title: {row["corpus"]: points(row, prefix, 1) for _, row in rows.iterrows()}
        for title, (rows, prefix) in lines.items()
    }
    return str(pd.DataFrame(cells).T.rename_axis("Change in F").to_markdown())


def study(name: str, text: str) -> str:
    """Start a paragraph with a link to a study's table."""
    return f"**{link(name, f'methods/{name}')}.** {text}"


def token_methods() -> Iterator[str]:
    """Yield a paragraph on each study of how weights are learned and kept."""
    errors = table("methods/voting", "corpus == 'wsj-pos' and problem == 'multiclass'")
    yield study(
        "voting",
        "On POS tags the error is {voted:.1f}% by the vote, {averaged:.1f}% by the average,"
        " {last:.1f}% by the last weights and {random:.1f}% by random ones. Naive Bayes has"
        " {naive Bayes:.1f}%.".format_map(errors.set_index("method")["test"]),
    )
    query = "corpus == 'conll2000-np' and weights == 'averaged' and degree <= 2"
    kernels = table("methods/kernels", query)["test"]
    yield study(
        "kernels",
        "On NP chunks, degree 2 takes the token error from {:.1f}% to {:.1f}%.".format(*kernels),
    )
    changes = table("methods/logistic-differences", "variant == 'grid'")["difference"]
    yield study(
        "logistic",
        "Hashing into 14, 18 and 22 bits changes F by {:+z.1f}, {:+z.1f} and {:+z.1f}.".format(
            *changes
        ),
    )
    hashing = table("methods/hashing")
    misfit, signed = (
        (hashing["sd"] / hashing["sd_formula"] - 1).abs().max(),
        hashing["hash"] == "signed",
    )
    yield study(
        "hashing",
        f"Every standard deviation is within {misfit:.0%} of its formula. The largest bias is"
        f" {hashing[signed]['bias'].abs().max():.3f} with signs, and {hashing[~signed]['bias'].max():.1f} without.",
    )
    ways = table("methods/averaging")
    largest = ways[ways["weights"] == ways["weights"].max()]
    yield study(
        "averaging",
        f"The three ways agree to {ways['largest_difference'].max():.0e}. With {largest['weights'].max():,} weights,"
        " the running sum takes {:.0f} ms and the counter trick {:.0f}, and every vector would take"
        " too much memory to store.".format(*largest["milliseconds"]),
    )
    gaps = table("methods/optimum", "weights == 'averaged'").iloc[[2, -1]]
    yield study(
        "optimum",
        "The averaged weights' objective is {:.0f}% above the optimum after {:.0f} epochs, and {:.2f}%"
        " after {:.0f}.".format(*gaps[["above_percent", "epoch"]].to_numpy().ravel()),
    )


def delays() -> Iterator[str]:
    """Yield the paragraphs on delayed updates."""

    def lost(query: str) -> str:
        changes = -table("methods/delay", f"learner != 'logistic' and {query}")["difference"]
        return f"{changes.min():.1f} to {changes.max():.1f}"

    yield study(
        "delay",
        f"On NP chunks the structured learners lose {lost('delay == 100')} F with a delay of 100"
        f" sentences, and {lost('delay == 1000')} with 1,000. Mixing 10 shards for as many epochs"
        f" loses {lost('shards == 10')}.",
    )
    speedups = table("methods/pipelining").groupby("features")["speedup"].max()
    regrets = table("methods/pipelining-regret").groupby("stream", sort=False)
    powers = [np.polyfit(np.log(own["delay"]), np.log(own["regret"]), 1)[0] for _, own in regrets]
    yield study(
        "pipelining",
        "At the best delay, two threads are {linear:.2f} times as fast as one with linear features,"
        " and {quadratic:.2f} times with quadratic ones.".format_map(speedups)
        + f" On generated examples, {link('regret', 'methods/pipelining-regret')} grows as the delay"
        " to the power {:.2f} when they are independent, and {:.2f} in the adversary's order, where"
        " the theory has 0.5.".format(*powers),
    )


def structured_methods() -> Iterator[str]:
    """Yield a paragraph on each study of whole outputs."""
    fields = table("methods/fields", "fraction == 1").groupby("corpus", sort=False)
    scores = (
        "On `{}`, field F is {:.1f} for the HMM, {:.1f} for the perceptron and {:.1f} for the CRF,"
        " which puts {:.1f}% of the tokens in the right field.".format(
            corpus, *own["test"], own["token"].iloc[-1]
        )
        for corpus, own in fields
    )
    yield study(
        "fields",
        " ".join(scores)
        + " For Cora, ParsCit's published F is 95. The plain addresses suffer from a"
        " [mismatch between their two files](data.md#corpora).",
    )
    rerankers = pd.concat([table("methods/reranking"), table("licensed/reranking")])
    names = {
        "reranked": "the averaged perceptron",
        "voted": "the voted perceptron",
        "boosted": "boosting",
    }
    oracles = rerankers.query("method == 'oracle' and nbest == 20")["difference"]
    fates = table("methods/reranking-headroom").groupby("text").sum(numeric_only=True)
    total = fates.sum()
    yield study(
        "reranking",
        f"The rerankers gain little. An oracle gains {oracles.min():.0f} to"
        f" {oracles.max():.0f}, but {link('most of its lead', 'methods/reranking-headroom')} needs"
        " knowledge that the rerankers lack. Of the entities that only it finds on the Spanish and"
        f" Dutch dev sets, {fates.loc['new', 'within_reach'] / total['within_reach']:.0%} never occur in training, and"
        f" {total['type_only'] / total['within_reach']:.0%} need only another type. The averaged perceptron mends"
        f" {total['mended']} entities there, and breaks {total['broken']}.",
    )
    by_method = rerankers.groupby("method")
    lines = {name: (by_method.get_group(key), "") for key, name in names.items()}
    boundaries = "the averaged perceptron, on boundaries alone, as in the paper"
    yield change_table(lines | {boundaries: (by_method.get_group("reranked"), "boundary_")})
    kernels = table("methods/fragments", "method.str.endswith('kernel')")
    yield study("fragments", f"Reranking under a kernel changes the score by {by_corpus(kernels)}.")
    chains = pd.concat([table("methods/skipchain"), table("licensed/skipchain")]).groupby("method")
    yield study("skipchain", "Both of these go on from the trained chain, and are set against it.")
    yield change_table(
        {
            "the skip chain": (chains.get_group("skip chain"), ""),
            "the same training without links": (chains.get_group("chain, updated by window"), ""),
        }
    )


def methods() -> Iterator[str]:
    """Yield the paragraphs on the other methods."""
    yield "## The other methods"
    yield (
        "[Methods](methods.md#the-other-methods) describes these studies. Scores are on test, and"
        " brackets hold 95% intervals."
    )
    yield from (*token_methods(), *delays(), *structured_methods())
    bounds, wrong = table("default/theorems"), table("default/theorems-counter-example")["wrong"]
    yield (
        f"**{link('theorems', 'default/theorems')}.** On generated data, all mistakes stay within"
        f" {(bounds['weighted_mistakes'] / bounds['mistake_bound']).max():.0%} of their bound. On the"
        " paper's four examples, one-shot mixing ends with {} wrong, and iterative mixing with {}."
        " {} has the schedules that no theorem covers.".format(
            *wrong, link("Another table", "default/theorems-other-schedules")
        )
    )


def beyond() -> Iterator[str]:
    """Yield the paragraphs on the best scores."""
    yield "## Beyond the papers"
    rows = table("best/best", "paper_test > 0")
    own = rows[rows["outside_resources"] == "none"]
    yield (
        f"With nothing but the corpus, {(own['test'] > own['paper_test']).sum()} of {len(own)}"
        f" {link('test scores', 'best/best')} are above the published one beside them, though few of"
        " the comparisons are [like for like](methods.md#beyond-the-papers). With public clusters and vectors:"
    )
    for row in rows[rows["outside_resources"] != "none"].itertuples():
        yield f"- `{row.corpus}` has F {row.dev:.2f} on dev and {row.test:.2f} on test, where {row.paper_source} published {row.paper_test:.2f}."


def wrapped(paragraphs: list[str]) -> str:
    """Join paragraphs, and wrap all but tables and pictures."""
    whole_words: dict[str, Any] = {"break_long_words": False, "break_on_hyphens": False}
    filled = (
        text
        if text.startswith(("|", "!["))
        else textwrap.fill(text, 100, subsequent_indent="  " * text.startswith("- "), **whole_words)
        for text in paragraphs
    )
    return "\n\n".join(filled) + "\n"


def pages() -> dict[Path, str]:
    """Give the text that each page should have."""
    paragraphs = [*worded("findings").split("\n\n"), *methods(), *beyond()]
    readme, answer = bundled.ROOT / "README.md", wrapped(worded("readme").split("\n\n"))
    return {
        bundled.ROOT / "docs/findings.md": wrapped(paragraphs),
        readme: _README_BLOCK.sub(lambda _: answer, readme.read_text()),
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
