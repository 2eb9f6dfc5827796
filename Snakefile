# So that a plain `snakemake` works at the top of a checkout.
include: "workflow/Snakefile"
