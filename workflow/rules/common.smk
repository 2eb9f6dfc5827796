import re
import shlex
import subprocess

from mixtron.pipeline import estimates, snakemake_adapter
from mixtron.pipeline.jobs import COMPILED, CORPUS_FILES, FEATURE_FILES, lexicon_files, runs_json
from mixtron.pipeline.startup import start
from mixtron.sources.registry import registry
from mixtron.runs.folders import CORPORA, DOWNLOADS, FEATURES, LEXICONS, LOGS, PACKS, RUNS
from mixtron.experiments.plan import FOREST, VERDICT_TABLES
from mixtron.runs.run import RESULT_CHANGES

jobs, SNAPSHOT = start(workflow, config)
plan = jobs.plan

OUT = plan.folder
OWN_LOGS = OUT / "logs"


wildcard_constraints:
    corpus="[^/]+",
    run="[^/]+",
    pack="[^/]+",


def step(name, arguments=lambda wildcards: []):
    """The command for a function of mixtron.pipeline.steps, under the job's MPI launcher if any.

    Snakemake reruns nothing for a change in a param that takes `resources`. So paths, threads and
    ranks can go here, and what does affect a result goes in a param of its own.
    """

    def command(wildcards, resources):
        words = [PYTHON, "-m", "mixtron.pipeline.steps", SNAPSHOT, name, *arguments(wildcards)]
        return f"{resources.get('mpi', '')} {shlex.join(map(str, words))}".strip()

    return command


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def settled(paths):
    """Mark inputs that are named by their content, so that their dates do not matter."""
    return [ancient(path) for path in paths]


def run_of(wildcards):
    return plan.runs[wildcards.run]


def queue_of(wildcards):
    return jobs.queues[wildcards.queue]


def priority_of(runs):
    return jobs.priority(runs, jobs.workers.threads(runs[0]) * jobs.workers.ranks(runs[0]))


def priority_in_queue(wildcards):
    queue = queue_of(wildcards)
    return jobs.priority(queue.runs, queue.threads, int(wildcards.job))


def probe_of(wildcards):
    return plan.probe_runs[wildcards.corpus]


def tables(names, caption="table"):
    shown = {"caption": f"../report/{caption}.rst", "category": "Tables"}
    others = [OUT / f"tables/{name}.{suffix}" for name in names for suffix in ("md", "tex")]
    return [*(report(OUT / f"tables/{name}.tsv", **shown) for name in names), *others]


def figures(names):
    shown = {"caption": "../report/figure.rst", "category": "Figures"}
    paths = [OUT / "figures" / name for name in names]
    return [report(f"{path}.png", **shown) for path in paths] + [f"{path}.pdf" for path in paths]


def print_summary():
    summary = OUT / "summary.txt"
    started = snakemake_adapter.start_time(workflow)
    if summary.exists() and summary.stat().st_mtime >= started.timestamp():
        print("", summary.read_text(encoding="utf-8"), sep="\n", end="")


def salvage():
    """With --keep-going, write tables and a report from the runs that did not fail."""
    if snakemake_adapter.keeps_going(workflow):
        subprocess.run(
            [PYTHON, "-m", "mixtron.pipeline.steps", SNAPSHOT, "salvage", OWN_LOGS / "salvage.log"]
        )
