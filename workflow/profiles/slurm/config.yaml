# ./reproduce --profile workflow/profiles/slurm \
#     --default-resources slurm_account=ACCOUNT slurm_partition=PARTITION
#
# Memory and time are set in the rules, so `default-resources` is yours alone. To keep them here:
# default-resources:
#   slurm_account: ACCOUNT
#   slurm_partition: PARTITION
executor: slurm
jobs: 100
local-cores: 2  # of the login node
retries: 2  # each with twice the memory and time, from the last checkpoint
keep-going: true
latency-wait: 60
slurm-init-seconds-before-status-checks: 10  # also the shortest pause between checks
