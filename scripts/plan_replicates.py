"""Print the replicates that each claim needs, from the dev variances of a pilot run.

    plan_replicates.py results/PILOT/tables/claims.tsv TEXTS

The aim is 80% power at the paper's own effect size (for a claim of no difference, at its distance
from the margin), at Holm's strictest level, when so many independent texts are pooled. A text's
variance is that of its sentences, plus that of its replicates over their number. The pilot cannot
tell how much texts differ from each other, so the power that is printed is an upper bound.
"""

import sys

import pandas as pd

from mixtron.evaluation.estimates import ALPHA
from mixtron.evaluation.pooling import WANTED_POWER, power

REPLICATES = (3, 5, 10)


def main(path: str, texts: str) -> None:
    """Print each claim's power at each number of replicates."""
    claims = pd.read_csv(path, sep="\t").query("origin == 'paper'")
    print("claim", "effect", *(f"power at {count}" for count in REPLICATES), "needs", sep="\t")
    for _, of_paper in claims.groupby("paper"):
        alpha = ALPHA / of_paper["claim"].nunique()
        for claim, rows in of_paper.dropna(subset="paper_difference").groupby("claim", sort=False):
            effect, margin = abs(rows["paper_difference"].mean()), rows["equivalence_margin"].min()
            effect = effect if pd.isna(margin) else margin - effect
            sentences, runs = (rows[["dev_sentence_sd", "dev_replicate_sd"]] ** 2).mean().fillna(0)
            powers = {
                count: power(effect, (sentences + runs / count) ** 0.5, int(texts), alpha)
                for count in REPLICATES
            }
            needs = next((count for count in powers if powers[count] >= WANTED_POWER), "more text")
            print(claim, f"{effect:.2f}", *map("{:.2f}".format, powers.values()), needs, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
