# snakemake --profile workflow/profiles/slurm. docs/replication/cluster.md shows how to name a partition
# and an account. Each rule states its own memory, run time and GPU.
executor: slurm
jobs: 100
local-cores: 2
retries: 2
keep-going: true
rerun-incomplete: true
latency-wait: 60
