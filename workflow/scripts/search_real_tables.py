from whichway.replication.study.job import job_log
from whichway.replication.training.names.searches import write_edges

with job_log(snakemake.log[0]):
    write_edges(snakemake.params.seed, snakemake.output.edges)
