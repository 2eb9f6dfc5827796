usage:
  mandatory-flags:
    desc: >-
      The workflow is a thin layer over the Python package `mixtron`, so first install the
      repository with pip, into the environment that has Snakemake.
    flags: --cores all
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
