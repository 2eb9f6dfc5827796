rule fetch_dataset:
    """This runs on the login node, as others often have no network. The first job gets them all."""
    output:
        "results/downloads/{dataset}.verified",
    log:
        "results/logs/fetch_dataset/{dataset}.log",
    benchmark:
        "results/logs/fetch_dataset/{dataset}.benchmark.tsv"
    priority: 2
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **estimated(lambda _: estimates.TO_FETCH),
        downloads=1,
    params:
        step=step("fetch_datasets", lambda _: [",".join(plan.datasets)]),
        checksums=lambda wildcards: registry().datasets[wildcards.dataset].files,
    shell:
        "{params.step} {output:q} {log:q}"


rule prepare_corpus:
    input:
        lambda wildcards: ancient(rule_inputs.for_corpus(plan, wildcards.corpus)),
    output:
        multiext("results/corpora/{corpus}/", "corpus.json", "train.bin", "dev.bin", "test.bin"),
    log:
        "results/logs/prepare_corpus/{corpus}.log",
    benchmark:
        "results/logs/prepare_corpus/{corpus}.benchmark.tsv"
    priority: 1
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **estimated(lambda wildcards: estimates.to_prepare(plan, wildcards.corpus)),
    params:
        step=step("prepare", lambda wildcards: [plan.by_key[wildcards.corpus].name]),
        spec=lambda wildcards: rule_inputs.corpus_json(plan, wildcards.corpus),
    shell:
        "{params.step} {wildcards.corpus:q} {params.spec:q} {log:q}"


rule compile_code:
    """This compiles every kernel once, before a cluster's jobs fan out."""
    output:
        "results/logs/code.compiled",
    log:
        "results/logs/compile_code.log",
    benchmark:
        "results/logs/compile_code.benchmark.tsv"
    priority: 1
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **estimated(lambda _: estimates.TO_COMPILE),
    params:
        step=step("compile_code"),
    shell:
        "{params.step} {output:q} {log:q}"


rule make_lexicon:
    input:
        lambda wildcards: ancient(rule_inputs.for_lexicon(plan, wildcards.key)),
        compiled_code,
    output:
        "results/lexicons/{key}.bin",
    log:
        "results/logs/make_lexicon/{key}.log",
    benchmark:
        "results/logs/make_lexicon/{key}.benchmark.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **estimated(lambda wildcards: estimates.to_make_lexicon(plan.lexicons[wildcards.key][0])),
    params:
        step=step("make_lexicon", lambda wildcards: [plan.lexicons[wildcards.key][1].name]),
    shell:
        "{params.step} {wildcards.key:q} {log:q}"


rule extract_features:
    input:
        lambda wildcards: rule_inputs.for_features(BY_FEATURES[wildcards.key]),
        compiled_code,
    output:
        multiext("results/features/{key}/", "predicates.bin", "nodes.npy", "edges.npy"),
    log:
        "results/logs/extract_features/{key}.log",
    benchmark:
        "results/logs/extract_features/{key}.benchmark.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **estimated(lambda wildcards: estimates.to_extract(plan, BY_FEATURES[wildcards.key])),
    params:
        step=step("extract", lambda wildcards: [BY_FEATURES[wildcards.key].name]),
    shell:
        "{params.step} {log:q}"
