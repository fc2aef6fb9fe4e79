from whichway.replication.study.datasets import normalise
from whichway.replication.study.job import job_log

with job_log(snakemake.log[0]):
    normalise(snakemake.params.origin, snakemake.params.folder, snakemake.output.archive)
