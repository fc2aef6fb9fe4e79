from whichway.replication.study.job import job_log
from whichway.replication.training.pairs.jobs import write_ordinary_examples

with job_log(snakemake.log[0]):
    write_ordinary_examples(snakemake.params.seed, snakemake.output.examples)
