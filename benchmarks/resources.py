"""Each run's estimated memory and time beside the peaks that Snakemake measured.

.venv/bin/python benchmarks/resources.py [CONFIG]     after running that config locally
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from mixtron.experiments.plan import Plan
from mixtron.pipeline import estimates
from mixtron.pipeline.config_files import ConfigFiles
from mixtron.pipeline.estimates import Resources
from mixtron.pipeline.rule_inputs import runs_by_features
from mixtron.pipeline.workers import Workers
from mixtron.runs.folders import LOGS


def _estimates(plan: Plan) -> Iterator[tuple[Path, Resources]]:
    """By the path of a job's log, less its suffix."""
    workers, own = Workers(plan.config, None), plan.folder / "logs"
    for key in plan.by_key:
        yield LOGS / "prepare_corpus" / key, estimates.to_prepare(plan, key)
    for key, run in runs_by_features(plan).items():
        yield LOGS / "extract_features" / key, estimates.to_extract(plan, run)
    for name, run in plan.runs.items():
        yield LOGS / "train_run" / name, estimates.to_train(plan, run, workers.threads(run))
    for name in plan.models:
        yield own / "save_model" / name, estimates.to_save_model(plan, name)
    yield own / "write_report", estimates.to_present(plan, plan.runs)


def main(config: str = "config/config.yaml") -> None:
    plan = Plan(ConfigFiles([Path(config)], {}).config())
    own = plan.folder / "logs"
    rows = []
    for stem, needs in _estimates(plan):
        if (path := Path(f"{stem}.benchmark.tsv")).exists():
            measured = pd.read_csv(path, sep="\t").iloc[0]
            rows.append(
                {
                    "rule": stem.name if stem.parent == own else stem.parent.name,
                    "peak MB": measured["max_rss"],
                    "share of memory": measured["max_rss"] / needs.mem_mb(1),
                    "share of time": measured["s"] / 60 / needs.runtime(1),
                }
            )
    print(pd.DataFrame(rows).groupby("rule").agg(["min", "max"]).round(2).to_string())


if __name__ == "__main__":
    main(*sys.argv[1:])
