for design in plan.designs.values():

    rule:
        name:
            design.rule
        input:
            lambda _, design=design: jobs.study_inputs(design),
            jobs.tables_digest,
        output:
            plan.section(design.name),
            tables(design.tables),
            figures(design.figure_names),
        log:
            OWN_LOGS / f"present/{design.name}.log",
        benchmark:
            OWN_LOGS / f"present/{design.name}.benchmark.tsv"
        localrule: True
        conda:
            ENVIRONMENT
        resources:
            **sized(lambda _, runs=design.runs: estimates.to_present(plan, runs)),
        params:
            step=step("present"),
            study=design.name,
            digest=jobs.digests[jobs.tables_digest],
        shell:
            "{params.step} {params.study:q} {log:q}"


rule judge_claims:
    input:
        lambda _: [path for design in plan.papers for path in jobs.study_inputs(design)],
        jobs.tables_digest,
    output:
        plan.section("claims"),
        tables(VERDICT_TABLES, "claims"),
        figures([FOREST]),
    log:
        OWN_LOGS / "judge_claims.log",
    benchmark:
        OWN_LOGS / "judge_claims.benchmark.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **sized(lambda _: estimates.to_present(plan, plan.runs)),
    params:
        step=step("judge"),
        digest=jobs.digests[jobs.tables_digest],
    shell:
        "{params.step} {log:q}"


rule write_report:
    input:
        plan.sections,
        jobs.tables_digest,
        [OUT / f"tables/{name}.tsv" for name in plan.tables],
        [OUT / f"figures/{name}.png" for name in plan.figures],
    output:
        report(OUT / "report.html", caption="../report/page.rst", category="Report"),
        OUT / "summary.txt",
        tables(["runs"], "runs"),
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
