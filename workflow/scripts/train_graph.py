from whichway.replication.study.job import job_log
from whichway.replication.training.graph.jobs import write_weights

with job_log(snakemake.log[0]):
    write_weights(snakemake.input.searches, snakemake.output.weights)
