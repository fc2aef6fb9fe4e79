from whichway.replication.datasets.fetch import Source
from whichway.replication.study.datasets import Access, fetch_source
from whichway.replication.study.job import job_log

with job_log(snakemake.log[0], capture=False):  # the progress bar is for the terminal
    source, access = Source(**snakemake.params.source), Access(snakemake.config)
    fetch_source(source, access, snakemake.output.status)
