"""The glue between Snakemake and the library: what rules ask, and the steps that they run."""
