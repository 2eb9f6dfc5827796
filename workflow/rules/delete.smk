from mixtron.runs.folders import TRIALS

# --delete-all-output deletes what rules declare, and a job of several runs declares only a marker.
# Under that option alone, the tables ask for these outputs instead. The rules never run.


rule stored_run:
    input:
        lambda wildcards: jobs.inputs([run_of(wildcards)]),
    output:
        directory(RUNS / "{run}"),


rule stored_trial:
    output:
        TRIALS / "{trial}.json",
