rule fetch_dataset:
    """On the login node, since compute nodes often have no network. The first job gets them all."""
    output:
        DOWNLOADS / "{dataset}.verified",
    log:
        LOGS / "fetch_dataset/{dataset}.log",
    benchmark:
        LOGS / "fetch_dataset/{dataset}.benchmark.tsv"
    priority: 2
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **sized(lambda _: estimates.TO_FETCH),
        downloads=1,
    params:
        step=step("fetch", lambda _: [",".join(plan.datasets)]),
        checksums=lambda wildcards: registry().datasets[wildcards.dataset].files,
    shell:
        "{params.step} {output:q} {log:q}"


rule prepare_corpus:
    input:
        lambda wildcards: settled(jobs.corpus_inputs(wildcards.corpus)),
    output:
        multiext(f"{CORPORA}/{{corpus}}/", *CORPUS_FILES),
    log:
        LOGS / "prepare_corpus/{corpus}.log",
    benchmark:
        LOGS / "prepare_corpus/{corpus}.benchmark.tsv"
    priority: 1
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **sized(lambda wildcards: estimates.to_prepare(plan, wildcards.corpus)),
    params:
        step=step("prepare", lambda wildcards: [plan.by_key[wildcards.corpus].name]),
        spec=lambda wildcards: jobs.corpus_json(wildcards.corpus),
        version=RESULT_CHANGES,
    shell:
        "{params.step} {wildcards.corpus:q} {params.spec:q} {log:q}"


rule compile_code:
    """Once, before a cluster's jobs fan out."""
    output:
        COMPILED,
    log:
        LOGS / "compile_code.log",
    benchmark:
        LOGS / "compile_code.benchmark.tsv"
    priority: 1
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **sized(lambda _: estimates.TO_COMPILE),
    params:
        step=step("compile_code"),
    shell:
        "{params.step} {output:q} {log:q}"


rule make_lexicon:
    input:
        lambda wildcards: settled(jobs.lexicon_inputs(wildcards.key)),
        lambda _: settled(jobs.compiled_code),
    output:
        LEXICONS / "{key}.bin",
    log:
        LOGS / "make_lexicon/{key}.log",
    benchmark:
        LOGS / "make_lexicon/{key}.benchmark.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **sized(lambda wildcards: estimates.to_make_lexicon(plan.lexicons[wildcards.key][0])),
    params:
        step=step("make_lexicon", lambda wildcards: [runs_json(plan.lexicons[wildcards.key][1:])]),
    shell:
        "{params.step} {wildcards.key:q} {log:q}"


rule extract_features:
    input:
        lambda wildcards: ancient(CORPORA / jobs.by_features[wildcards.key].corpus / "corpus.json"),
        lambda wildcards: settled(lexicon_files(jobs.by_features[wildcards.key])),
        lambda _: settled(jobs.compiled_code),
    output:
        multiext(f"{FEATURES}/{{key}}/", *FEATURE_FILES),
    log:
        LOGS / "extract_features/{key}.log",
    benchmark:
        LOGS / "extract_features/{key}.benchmark.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **sized(lambda wildcards: estimates.to_extract(plan, jobs.by_features[wildcards.key])),
    params:
        step=step("extract", lambda wildcards: [runs_json([jobs.by_features[wildcards.key]])]),
        version=RESULT_CHANGES,
    shell:
        "{params.step} {log:q}"
