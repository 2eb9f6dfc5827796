"""Each run's estimated memory and time beside the peaks that Snakemake measured.

.venv/bin/python benchmarks/resources.py [CONFIG]     after running that config locally
"""

import sys
from pathlib import Path

import pandas as pd

from mixtron.pipeline import estimates
from mixtron.pipeline.jobs import Jobs
from mixtron.studies.configfiles import ConfigFiles
from mixtron.studies.plan import Plan


def main(config: str = "config/config.yaml") -> None:
    plan = Plan(ConfigFiles([Path(config)], {}).config())
    jobs = Jobs(plan)
    shared, own = Path("results/logs"), plan.folder / "logs"
    estimated = {
        **{shared / "train_run" / name: jobs.needs(run) for name, run in plan.runs.items()},
        **{shared / "prepare_corpus" / key: estimates.to_prepare(plan, key) for key in plan.by_key},
        **{
            shared / "extract_features" / key: estimates.to_extract(plan, run)
            for key, run in jobs.by_features.items()
        },
        **{
            own / "present" / n: estimates.to_present(plan, s.runs) for n, s in plan.studies.items()
        },
        **{
            own / "save_model" / name: jobs.most_needed(plan.runs_on(name))
            for name in plan.modelled
        },
        **{
            shared / "perform_trial" / n: estimates.to_perform(plan, t)
            for n, t in plan.trials.items()
        },
        own / "judge_claims": estimates.to_present(plan, plan.runs),
        own / "write_report": estimates.to_present(plan, plan.runs),
    }
    rows = []
    for stem, needs in estimated.items():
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
