from whichway.replication.study.job import job_log
from whichway.replication.training.graph.jobs import write_searches

with job_log(snakemake.log[0]):
    params, part = snakemake.params, int(snakemake.wildcards.part)
    write_searches(params.seed, part, params.parts, snakemake.output.searches)
