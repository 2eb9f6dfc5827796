ON_RANKS = [name for name, run in plan.runs.items() if jobs.workers.ranks(run) > 1]
FINISHED = "retrain" if snakemake_adapter.is_forced(workflow, "train_queue") else "skip"


rule train_run:
    input:
        lambda wildcards: settled(jobs.inputs([run_of(wildcards)])),
    output:
        RUNS / "{run}/scores.json",
    log:
        LOGS / "train_run/{run}.log",
    benchmark:
        LOGS / "train_run/{run}.benchmark.tsv"
    priority: lambda wildcards: priority_of([run_of(wildcards)])
    conda:
        ENVIRONMENT
    threads: lambda wildcards: jobs.workers.threads(run_of(wildcards))
    resources:
        **sized(lambda wildcards: jobs.needs(run_of(wildcards))),
    params:
        step=step("train", lambda wildcards: [runs_json([run_of(wildcards)]), 1]),
        version=RESULT_CHANGES,
    shell:
        "{params.step} {threads} {output:q} {log:q}"


rule train_queue:
    """On one machine: one of the jobs that work through a queue of runs together."""
    input:
        lambda wildcards: settled(jobs.inputs(queue_of(wildcards).runs)),
    output:
        PACKS / "{queue}/{job}.done",
    log:
        LOGS / "train_queue/{queue}-{job}.log",
    benchmark:
        LOGS / "train_queue/{queue}-{job}.benchmark.tsv"
    priority: priority_in_queue
    conda:
        ENVIRONMENT
    threads: lambda wildcards: queue_of(wildcards).threads
    resources:
        **sized(lambda wildcards: jobs.needed_in_turn(queue_of(wildcards).runs)),
    params:
        step=step("train_queue", lambda wildcards: [runs_json(queue_of(wildcards).runs), FINISHED]),
        version=RESULT_CHANGES,
    shell:
        "{params.step} {threads} {output:q} {log:q}"


rule train_pack:
    """On a cluster: many short runs in one job."""
    input:
        lambda wildcards: settled(jobs.inputs(jobs.packs[wildcards.pack])),
    output:
        PACKS / "{pack}.done",
    log:
        LOGS / "train_pack/{pack}.log",
    benchmark:
        LOGS / "train_pack/{pack}.benchmark.tsv"
    priority: lambda wildcards: priority_of(jobs.packs[wildcards.pack])
    conda:
        ENVIRONMENT
    threads: lambda wildcards: jobs.workers.threads(jobs.packs[wildcards.pack][0])
    resources:
        **sized(lambda wildcards: jobs.needed_in_turn(jobs.packs[wildcards.pack])),
    params:
        step=step("train_pack", lambda wildcards: [runs_json(jobs.packs[wildcards.pack])]),
        version=RESULT_CHANGES,
    shell:
        "{params.step} {threads} {output:q} {log:q}"


rule probe_workers:
    """For the scaling study: one short run, timed on each set of workers at hand."""
    input:
        lambda wildcards: settled(jobs.inputs([probe_of(wildcards)])),
        lambda wildcards: jobs.digest_of("probe", wildcards.corpus),
    output:
        OUT / "probes/{corpus}/{workers,one|threads}/scores.json",
    log:
        OWN_LOGS / "probe_workers/{corpus}-{workers}.log",
    benchmark:
        OWN_LOGS / "probe_workers/{corpus}-{workers}.benchmark.tsv"
    conda:
        ENVIRONMENT
    threads: lambda wildcards: plan.config.threads if wildcards.workers == "threads" else 1
    resources:
        **sized(lambda wildcards: jobs.needs(probe_of(wildcards))),
    params:
        step=step("train", lambda wildcards: [runs_json([probe_of(wildcards)]), 1]),
        run=lambda wildcards: probe_of(wildcards).name,
    shell:
        "{params.step} {threads} {output:q} {log:q}"


if plan.config.ranks > 1:

    ruleorder: train_run_mpi > train_run

    rule train_run_mpi:
        input:
            lambda wildcards: settled(jobs.inputs([run_of(wildcards)])),
        output:
            RUNS / "{run}/scores.json",
        log:
            LOGS / "train_run/{run}.log",
        benchmark:
            LOGS / "train_run/{run}.benchmark.tsv"
        wildcard_constraints:
            run=one_of(ON_RANKS),
        priority: lambda wildcards: priority_of([run_of(wildcards)])
        conda:
            ENVIRONMENT
        threads: lambda wildcards: jobs.workers.threads(run_of(wildcards))
        resources:
            **across_ranks(lambda wildcards: jobs.needs(run_of(wildcards))),
        params:
            step=step(
                "train", lambda wildcards: [runs_json([run_of(wildcards)]), plan.config.ranks]
            ),
            version=RESULT_CHANGES,
        shell:
            "{params.step} {threads} {output:q} {log:q}"

    rule probe_ranks:
        input:
            lambda wildcards: settled(jobs.inputs([probe_of(wildcards)])),
            lambda wildcards: jobs.digest_of("probe", wildcards.corpus),
        output:
            OUT / "probes/{corpus}/ranks/scores.json",
        log:
            OWN_LOGS / "probe_ranks/{corpus}.log",
        benchmark:
            OWN_LOGS / "probe_ranks/{corpus}.benchmark.tsv"
        conda:
            ENVIRONMENT
        resources:
            **across_ranks(lambda wildcards: jobs.needs(probe_of(wildcards))),
        params:
            step=step("train", lambda wildcards: [runs_json([probe_of(wildcards)])]),
            ranks=plan.config.ranks,
        shell:
            "{params.step} {params.ranks} {threads} {output:q} {log:q}"


rule save_model:
    input:
        lambda wildcards: jobs.results(plan.runs_on(wildcards.corpus)),
        lambda wildcards: jobs.digest_of("model", wildcards.corpus),
    output:
        OUT / "models/{corpus}.model",
    log:
        OWN_LOGS / "save_model/{corpus}.log",
    benchmark:
        OWN_LOGS / "save_model/{corpus}.benchmark.tsv"
    conda:
        ENVIRONMENT
    resources:
        **sized(lambda wildcards: jobs.most_needed(plan.runs_on(wildcards.corpus))),
    params:
        step=step("save_model", lambda wildcards: [wildcards.corpus]),
        arms=lambda wildcards: jobs.digests[jobs.digest_of("model", wildcards.corpus)],
    shell:
        "{params.step} {output:q} {log:q}"
