from whichway.replication.study.job import job_log
from whichway.replication.training.pairs.jobs import write_weights

with job_log(snakemake.log[0]):
    write_weights(snakemake.input.examples, snakemake.params.seed, snakemake.output.weights)
