"""The evidence is all that tables and figures are made of, and is small enough to commit.

It is stored corpus by corpus, so that the parts of a long run add up. NAME.json.gz has one's
rows, and NAME.tsv.gz its runs' curves.
"""

import gzip
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from mixtron.errors import InputError
from mixtron.experiments.design import Design
from mixtron.experiments.differences import with_differences
from mixtron.experiments.findings import findings
from mixtron.experiments.plan import Plan
from mixtron.experiments.results import curve_of, frame_of, records, results_frame
from mixtron.experiments.study import is_listed
from mixtron.report.corpora import described
from mixtron.report.runs import run_rows
from mixtron.runs.folders import file_stem
from mixtron.runs.stored import Row, stored_run
from mixtron.storage import atomic

FOLDER = "evidence"
_FORMAT = 1
_CURVE = ("epoch", "dev_score", "mistakes", "measured_seconds", "modelled_seconds")


@dataclass
class Evidence:
    """What was measured on some corpora."""

    corpora: dict[str, Row]  # their descriptions
    runs: list[Row]
    results: dict[str, pd.DataFrame]  # by study
    findings: list[Row]

    @classmethod
    def of(cls, plan: Plan) -> Self:
        """Read a plan's runs, and measure its claims."""
        results = {name: _results(plan, design) for name, design in plan.designs.items()}
        claiming = (own for own in plan.designs.values() if own.study.claims)
        found = [row for own in claiming for row in findings(own, results[own.name], plan.corpora)]
        return cls({own["corpus"]: own for own in described(plan)}, run_rows(plan), results, found)

    def save(self, folder: Path) -> None:
        """Store evidence of ordinary runs, in place of all that the folder has."""
        for path in folder.glob("*.gz"):
            path.unlink()
        for name, corpus in self.corpora.items():
            results = {
                study: records(own[own["corpus"] == name]) for study, own in self.results.items()
            }
            runs, found = (
                [r for r in own if r["corpus"] == name] for own in (self.runs, self.findings)
            )
            made_with = _distinct([stored_run(row["folder"]).provenance for row in runs])
            stored = {"format": _FORMAT, "corpus": corpus | {"made_with": made_with}}
            stored |= {"runs": runs, "results": results, "findings": found}
            _write(folder / f"{file_stem(name)}.json.gz", json.dumps(stored, default=_plain))
            rows = {(row["folder"], row["weights"]): row for own in results.values() for row in own}
            _write(folder / f"{file_stem(name)}.tsv.gz", _curves(rows))

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read all the corpora in a folder."""
        whole, results = cls({}, [], {}, []), defaultdict[str, list[Row]](list)
        for path in sorted(folder.glob("*.json.gz")):
            stored = json.loads(gzip.decompress(path.read_bytes()))
            if stored["format"] > _FORMAT:
                raise InputError(f"its format {stored['format']} is newer than this mixtron", path)
            whole.corpora[name := stored["corpus"]["corpus"]] = stored["corpus"]
            whole.runs += stored["runs"]
            whole.findings += stored["findings"]
            table = pd.read_csv(folder / f"{file_stem(name)}.tsv.gz", sep="\t").groupby(
                ["folder", "weights"]
            )
            curves = {key: {k: own[k].to_numpy(float) for k in _CURVE} for key, own in table}
            for study, rows in stored["results"].items():
                results[study] += [r | {"curve": curves[r["folder"], r["weights"]]} for r in rows]
        if not whole.corpora:
            raise InputError("there is no evidence here", folder)
        whole.results = {study: frame_of(rows) for study, rows in results.items() if rows}
        return whole


def _results(plan: Plan, design: Design) -> pd.DataFrame:
    """Make a study's frame of results, with its own columns and its differences."""
    study = design.study
    results = results_frame(design.arms, plan.corpora, study.published)
    results["pooled"] = [not is_listed(design.groups[g], study.unpooled) for g in results["group"]]
    results = frame_of(study.tidy(results, study.options)) if study.tidy else results
    return with_differences(results, study.differences)


def _curves(rows: dict[tuple[str, str], Row]) -> str:
    curves = pd.concat({key: pd.DataFrame(curve_of(row)) for key, row in rows.items()})
    curves = curves.dropna(subset="dev_score").reset_index(names=["folder", "weights", "at"])
    wanted = curves[["folder", "weights", *_CURVE]].astype({"epoch": int})
    return wanted.to_csv(sep="\t", index=False, lineterminator="\n", float_format="%.5g")


def _distinct(provenances: list[Row]) -> list[Row]:
    """List the software and the processors that some runs were trained with."""
    pairs = {(json.dumps(own["versions"]), own["cpu"]) for own in provenances}
    return [json.loads(versions) | {"cpu": cpu} for versions, cpu in sorted(pairs)]


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else sorted(value)  # a set


def _write(path: Path, text: str) -> None:
    atomic.write(path, gzip.compress(text.encode(), mtime=0))
