from whichway.replication.study.collect import collect
from whichway.replication.study.job import job_log, write_json
from whichway.replication.study.scores import write_study

with job_log(snakemake.log[0]):
    study, provenance = collect(snakemake.params.outline)
    write_study(study, snakemake.output.scores, snakemake.output.labels)
    write_json(snakemake.output.provenance, provenance)
