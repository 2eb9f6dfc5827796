rule train_run:
    """A job trains runs of its pack into results/runs/. Only runs that are not done are packed."""
    input:
        lambda wildcards: rule_inputs.for_training(runs_of(wildcards), start.together),
        lambda wildcards: start.markers_of(u for run in runs_of(wildcards) for u in run.upstream),
    output:
        "<markers>/train_run/{job}.done",
    log:
        "results/logs/train_run/{job}.log",
    benchmark:
        "results/logs/train_run/{job}.benchmark.tsv"
    priority: lambda wildcards: pack_of(wildcards).priority(wildcards.job)
    conda:
        ENVIRONMENT
    threads: lambda wildcards: pack_of(wildcards).threads
    resources:
        **estimated(lambda wildcards: pack_of(wildcards).needs),
    params:
        step=step("training.train_pack"),
    shell:
        "{params.step} {threads} {output:q} {log:q}"


use rule train_run as train_run_mpi with:
    output:
        "<markers>/train_run_mpi/{job}.done",
    priority: lambda wildcards: pack_of(wildcards).priority(wildcards.job, plan.config.ranks)
    resources:
        **estimated(lambda wildcards: pack_of(wildcards).needs, plan.config.ranks),
    params:
        step=step("training.train_on_ranks", lambda _: [plan.config.ranks]),


# These jobs train nothing: mixtron.migrate has found the results of their runs.
use rule train_run as adopt_results with:
    output:
        "<markers>/adopt_results/{job}.done",
    log:
        "results/logs/adopt_results/{job}.log",
    benchmark:
        "results/logs/adopt_results/{job}.benchmark.tsv"
    localrule: True
    threads: 1
    resources:
        **estimated(lambda _: estimates.to_present(plan, [])),


# The scaling study times one short run on each set of workers at hand.
use rule train_run as probe_workers with:
    input:
        lambda wildcards: ancient(rule_inputs.for_training([probe_of(wildcards)])),
        "<out>/logs/digests/probe-{corpus}",
    output:
        "<out>/probes/{corpus}/{workers,one|threads}/scores.json",
    log:
        "<out>/logs/probe_workers/{corpus}-{workers}.log",
    benchmark:
        "<out>/logs/probe_workers/{corpus}-{workers}.benchmark.tsv"
    priority: 0
    threads: lambda wildcards: plan.config.threads if wildcards.workers == "threads" else 1
    resources:
        **estimated(probe_needs),
    params:
        step=step("training.probe", lambda wildcards: [probe_of(wildcards).name, 1]),
        run=lambda wildcards: probe_of(wildcards).name,


use rule probe_workers as probe_ranks with:
    output:
        "<out>/probes/{corpus}/{workers,ranks}/scores.json",
    resources:
        **estimated(probe_needs, plan.config.ranks),
    params:
        step=step("training.probe", lambda w: [probe_of(w).name, plan.config.ranks]),


rule one_run:
    """This lets a run's scores be a target. As a log, they are never deleted by Snakemake."""
    input:
        lambda wildcards: start.markers_of([plan.runs[wildcards.run]]),
    log:
        "results/runs/{run}/scores.json",
