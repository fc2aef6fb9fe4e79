from whichway.replication.study.job import job_log
from whichway.replication.training.pairs.jobs import write_examples

with job_log(snakemake.log[0]):
    seed, part = snakemake.params.seed, int(snakemake.wildcards.part)
    write_examples(snakemake.input.archive, seed, part, snakemake.output.examples)
