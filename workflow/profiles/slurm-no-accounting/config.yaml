# As ../slurm, for a site where `sacct` does not work. Finished jobs must stay visible to `squeue`
# for a while: Slurm's MinJobAge has to be 300 or more, as it is by default.
executor: slurm
jobs: 100
local-cores: 2
retries: 2
keep-going: true
latency-wait: 60
slurm-init-seconds-before-status-checks: 10
slurm-status-command: squeue
