from whichway.replication.study.job import job_log
from whichway.replication.study.outputs import copy_reference

with job_log(snakemake.log[0]):
    for study in snakemake.params.studies:
        copy_reference(snakemake.input, study)
