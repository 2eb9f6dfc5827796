"""`mixtron compare`: a paired test of two systems."""

import json

from mixtron.api.scoring import compare_with
from mixtron.corpus.options import ReadOptions
from mixtron.tasks import TASKS


def run(
    gold: str, first: str, second: str | None, task: str, reading: ReadOptions, *, as_json: bool
) -> None:
    """Print both scores, and their difference with its interval, in all and by type."""
    from tabulate import tabulate

    found = compare_with(TASKS[task], reading, gold, first, second)
    if as_json:
        print(json.dumps(found, indent=2))
        return
    rows = [
        [
            name,
            *(f"{own[side]:.2f}" for side in "ab"),
            "{difference:+.2f}".format_map(own),
            "[{low:+.2f}, {high:+.2f}]".format_map(own),
            f"{p:.3f}" if (p := own.get("p_holm", own["p"])) >= 0.001 else "<0.001",
        ]
        for name, own in [("(all)", found), *found["types"].items()]
    ]
    header = [TASKS[task].metric_title, "A", "B", "A - B", "95% interval", "p"]
    print(tabulate(rows, header, colalign=["left", *["right"] * 5], disable_numparse=True))
    print(f"\nA paired bootstrap of {found['sentences']:,} sentences. The types' p are Holm's.")
    if any(own["high"] - own["low"] >= 100 for own in (found, *found["types"].values())):
        print("A very wide interval means that the systems differ in too few places to tell.")
