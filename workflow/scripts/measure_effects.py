from whichway.replication.study.effects import measure
from whichway.replication.study.job import job_log
from whichway.replication.study.scores import write_frame

with job_log(snakemake.log[0]):
    scores = measure(snakemake.wildcards.part, snakemake.params.settings, snakemake.params.seed)
    write_frame(scores, snakemake.output.scores)
