from whichway.replication.study.job import job_log
from whichway.replication.training.names.train import write_weights

with job_log(snakemake.log[0]):
    write_weights(snakemake.input.edges, snakemake.params.seed, snakemake.output.weights)
