"""This package joins Snakemake to the library: it answers the rules, and runs their steps."""
