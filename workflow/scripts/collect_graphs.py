from whichway.study.graphs import collect, made_from
from whichway.study.job import job_log, write_json
from whichway.study.scores import write_frame

with job_log(snakemake.log[0]):
    write_frame(collect(snakemake.input), snakemake.output.scores)
    write_json(snakemake.output.provenance, made_from(snakemake.params.sets))
