"""`mixtron inspect`: what a corpus or a model holds."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mixtron.corpus.options import ReadOptions
from mixtron.corpus.summary import summarise_file
from mixtron.storage.archive import is_archive

_MOST_LISTED = 60


def run(path: str, reading: ReadOptions, top: int, *, as_json: bool) -> None:
    """Print a summary of a model file, or else of a corpus."""
    if is_archive(Path(path)):
        summary = _model(Path(path), top, all_settings=as_json)
    else:
        summary = summarise_file(path, reading)
    text = json.dumps(summary, indent=2, ensure_ascii=False)
    print(text if as_json else "\n".join(_as_text(summary)))


def _model(path: Path, top: int, *, all_settings: bool) -> dict[str, Any]:
    from mixtron.models.loading import load_model

    model = load_model(path)
    card = model.card.stored()
    info = {key: card[key] for key in ("task", "epoch", "dev_score", "settings")}
    unused = set() if all_settings else model.card.settings.unused(model.card.task)
    info["settings"] = {name: own for name, own in card["settings"].items() if name not in unused}
    return {"kind": "model", **info, **model.summary(top)}


def _as_text(summary: dict[str, Any]) -> Iterator[str]:
    for key, value in summary.items():
        if key == "features":
            yield "strongest features:"
            yield from ("{weight:12.3f}  {label:12} {feature}".format(**entry) for entry in value)
        elif value is not None:
            yield f"{key.replace('_', ' ') + ':':18} {_inline(value)}"


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{name} {_inline(entry)}" for name, entry in value.items()]
    if isinstance(value, list):
        more = f", and {len(value) - _MOST_LISTED:,} more" if len(value) > _MOST_LISTED else ""
        return ", ".join(map(str, value[:_MOST_LISTED])) + more or "none"
    return format(value, {int: ",", float: "g"}.get(type(value), ""))
