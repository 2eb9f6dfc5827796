rule write_report:
    input:
        lambda _: [p for d in plan.designs.values() for p in jobs.study_inputs(d)],
        jobs.tables_digest,
    output:
        report(OUT / "report.html", caption="../report/page.rst", category="Report"),
        OUT / "summary.txt",
        tables(["runs"], "runs"),
        tables(plan.tables),
        figures(plan.figures),
    log:
        OWN_LOGS / "write_report.log",
    benchmark:
        OWN_LOGS / "write_report.benchmark.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **sized(lambda _: estimates.to_present(plan, plan.runs)),
    params:
        step=step("report"),
    shell:
        "{params.step} {log:q}"


for action in ("compare", "refresh"):

    rule:
        name:
            f"{action}_reference"
        input:
            OUT / "report.html",
        output:
            touch(OWN_LOGS / f"{action}_reference.done"),
        log:
            OWN_LOGS / f"{action}_reference.log",
        benchmark:
            OWN_LOGS / f"{action}_reference.benchmark.tsv"
        retries: 0
        localrule: True
        conda:
            ENVIRONMENT
        resources:
            **sized(lambda _: estimates.to_present(plan, [])),
        params:
            step=step(action),
            always=snakemake_adapter.start_time(workflow).isoformat(),
        shell:
            "{params.step} {log:q}"
