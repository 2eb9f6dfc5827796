import shlex
import subprocess
import sys
from pathlib import Path

from mixtron.pipeline import estimates, rule_inputs, snakemake_adapter
from mixtron.pipeline.startup import Start
from mixtron.sources.registry import registry

start = Start(workflow, config)
plan = start.plan
BY_FEATURES = rule_inputs.runs_by_features(plan)

# Jobs run in Snakemake's own environment. With `--sdm conda` they run in a conda environment:
# Snakemake's own if it is one, and otherwise the one that environment.yml names.
ENVIRONMENT, PYTHON = (lambda wildcards: None), sys.executable
if snakemake_adapter.uses_conda(workflow):
    PYTHON = "python"
    ENVIRONMENT = sys.prefix if Path(sys.prefix, "conda-meta").is_dir() else "mixtron"

snakemake_adapter.mend_slurm_executor()
snakemake_adapter.limit_resource(workflow, "downloads", 1)


def step(name, arguments=lambda wildcards: []):
    """Return the command for a step of mixtron.pipeline.steps, under any MPI launcher of the job.

    Snakemake reruns nothing for a change in a param that takes `resources`. So paths, threads and
    ranks can go here, and what does affect a result goes in a param of its own.
    """

    def command(wildcards, resources):
        words = [PYTHON, "-m", "mixtron.pipeline.steps", start.snapshot.path, name]
        words += arguments(wildcards)
        return f"{resources.get('mpi', '')} {shlex.join(map(str, words))}".strip()

    return command


def estimated(needs_of, ranks=1):
    """Return a rule's resources from an estimate for one rank. A retry doubles memory and time."""

    def mem_mb_per_cpu(wildcards, threads, attempt):
        return -(-needs_of(wildcards).mem_mb(attempt) // threads)

    resources = {
        "mem_mb": lambda wildcards, attempt: ranks * needs_of(wildcards).mem_mb(attempt),
        "runtime": lambda wildcards, attempt: needs_of(wildcards).runtime(attempt),
        "busy_cores": lambda wildcards, threads: ranks * threads,
    }
    # Slurm's executor prefers this to mem_mb, even where it is only the site's default.
    if ranks > 1 or snakemake_adapter.has_default_resource(workflow, "mem_mb_per_cpu"):
        resources["mem_mb_per_cpu"] = mem_mb_per_cpu
    if ranks > 1:
        resources["mpi"] = lambda wildcards, threads: start.workers.launcher(threads)
        resources["tasks"] = ranks
    return resources


def compiled_code(wildcards):
    """On a cluster, jobs wait for the kernels. On one machine, each compiles what it lacks."""
    return [] if start.workers.local_cores else ancient("results/logs/code.compiled")


def if_together(wildcards):
    """Snakemake passes over a rule whose input cannot be made, and takes the one for each corpus."""
    return [] if start.together else "results/logs/never-made"


def pack_of(wildcards):
    return start.snapshot.packs_by_job[wildcards.job]


def runs_of(wildcards):
    return [plan.runs[name] for name in pack_of(wildcards).runs]


def probe_of(wildcards):
    return plan.probe_runs[wildcards.corpus]


def probe_needs(wildcards):
    return estimates.to_train(plan, probe_of(wildcards), plan.config.threads)


def in_report(path, caption, category):
    """Mark an output for Snakemake's own report, where three tables have captions of their own."""
    own = {"verdicts.tsv": "claims", "claims.tsv": "claims", "runs.tsv": "runs"}
    return report(path, f"../report/{own.get(Path(path).name, caption)}.rst", category)


def print_summary():
    summary = plan.folder / "summary.txt"
    if summary.exists() and summary.stat().st_mtime >= start.time.timestamp():
        print("", summary.read_text(encoding="utf-8"), sep="\n", end="")


def write_partial_report():
    """With --keep-going, report on the runs that did not fail. Otherwise, mark any old report."""
    keeps_going = snakemake_adapter.options(workflow).keeps_going
    if keeps_going or (plan.folder / "report.html").exists():
        name = "write_partial_report" if keeps_going else "mark_old_report"
        log = plan.folder / f"logs/{name}.log"
        log.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run([*shlex.split(step(name)(None, {})), log])
