"""`mixtron errors`: errors in their context, or the places where two systems differ."""

import json

from mixtron.api.scoring import errors_with
from mixtron.corpus.options import ReadOptions
from mixtron.tasks import TASKS


def run(
    gold: str,
    predicted: str | None,
    against: str | None,
    task: str,
    reading: ReadOptions,
    context: int,
    *,
    as_json: bool,
) -> None:
    """Print each place with its words, and beneath it what gold and each system have there."""
    places = errors_with(TASKS[task], reading, gold, predicted, against, context)
    if as_json:
        print(json.dumps(places, indent=2, ensure_ascii=False))
        return
    for place in places:
        print(
            "{file}:{line}:".format_map(place), "{left} [{text}] {right}".format_map(place).strip()
        )
        for side in filter(place.__contains__, ("gold", "predicted", "against")):
            units = (
                unit["label"]
                if unit["text"] == place["text"]
                else "{label} [{text}]".format_map(unit)
                for unit in place[side]
            )
            print(f"    {side:10}{'; '.join(units) or 'nothing'}")
    sentences = len({place["sentence"] for place in places})
    print(f"{'differences' if against else 'errors'}: {len(places):,}, in {sentences:,} sentences")
