# The rules state their own memory and time. Add your cluster's account and partition on the command line:
#   --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 200
local-cores: 1
# Shared file systems can be slow to show a finished shard.
latency-wait: 60
retries: 1
keep-going: true
