# So that a plain `snakemake` works at the top of a checkout.
include: "workflow/Snakefile"


rule everything:
    default_target: True
    input:
        rules.all.input,
    localrule: True
