TABLES = dict.fromkeys([*plan.tables, "runs"])
SMALL = estimates.small_corpora(plan)
OF_SMALL = [stem for stem, corpus in plan.models.items() if corpus.key in SMALL]
TO_DELETE = rule_inputs.undeclared_outputs(plan) if snakemake_adapter.deletes_outputs() else []


rule record_digest:
    """This runs when a digest changes or its runs are trained, and outdates what depends on it."""
    input:
        lambda wildcards: start.markers_before(wildcards.name),
    output:
        "<out>/logs/digests/{name}",
    log:
        "<out>/logs/record_digest/{name}.log",
    priority: 1
    localrule: True
    conda:
        ENVIRONMENT
    params:
        digest=lambda wildcards: start.digests[wildcards.name].value,
        time=lambda wildcards, resources: start.markers.name,  # Snakemake compares the contents
    shell:
        "echo {params.digest} {params.time} > {output:q} 2> {log:q}"


rule save_model:
    input:
        lambda wildcards: f"results/corpora/{plan.models[wildcards.corpus].key}/corpus.json",
        "<out>/logs/digests/model-{corpus}",
    output:
        "<out>/models/{corpus}.model",
    log:
        "<out>/logs/save_model/{corpus}.log",
    benchmark:
        "<out>/logs/save_model/{corpus}.benchmark.tsv"
    conda:
        ENVIRONMENT
    resources:
        **estimated(lambda wildcards: estimates.to_save_model(plan, wildcards.corpus)),
    params:
        step=step("save_model"),
    shell:
        "{params.step} {output:q} {log:q}"


if OF_SMALL:

    use rule save_model as save_models with:
        input:
            if_together,
            expand("results/corpora/{key}/corpus.json", key=SMALL),
            expand("<out>/logs/digests/model-{corpus}", corpus=OF_SMALL),
        output:
            expand("<out>/models/{corpus}.model", corpus=OF_SMALL),
        log:
            "<out>/logs/save_models.log",
        benchmark:
            "<out>/logs/save_models.benchmark.tsv"
        resources:
            **estimated(
                lambda _: estimates.in_turn(estimates.to_save_model(plan, c) for c in OF_SMALL)
            ),


rule write_report:
    input:
        "<out>/logs/digests/report",
        expand("results/corpora/{key}/corpus.json", key=plan.by_key),
        [path / "scores.json" for name in plan.probe_runs for path in plan.probes(name).values()],
        TO_DELETE,
    output:
        in_report("<out>/report.html", "page", "Report"),
        "<out>/summary.txt",
        [in_report(f"<out>/tables/{name}.tsv", "table", "Tables") for name in TABLES],
        expand("<out>/tables/{name}.{kind}", name=TABLES, kind=["md", "tex"]),
        [in_report(f"<out>/figures/{name}.png", "figure", "Figures") for name in plan.figures],
        expand("<out>/figures/{name}.pdf", name=plan.figures),
        [directory("<out>/figures/claims")] * plan.has_claims,
        [directory("<out>/evidence")] * plan.keeps_evidence,
    log:
        "<out>/logs/write_report.log",
    benchmark:
        "<out>/logs/write_report.benchmark.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **estimated(lambda _: estimates.to_present(plan, plan.runs)),
    params:
        step=step("write_report"),
    shell:
        "{params.step} {log:q}"


for action in ("compare_reference", "refresh_reference", "rebuild_reference"):

    rule:
        name:
            action
        input:
            [] if action == "rebuild_reference" else "<out>/report.html",
        log:
            f"<out>/logs/{action}.log",
        retries: 0
        localrule: True
        conda:
            ENVIRONMENT
        params:
            step=step(action),
        shell:
            "{params.step} {log:q}"


if TO_DELETE:

    rule stored_runs:
        """This never runs. It declares what no other rule does, for --delete-all-output."""
        output:
            [directory(path) if path.is_dir() else path for path in TO_DELETE],
