from whichway.study.graphs import search_generated, search_real
from whichway.study.job import job_log
from whichway.study.scores import write_frame

with job_log(snakemake.log[0]):
    params, wildcards = snakemake.params, snakemake.wildcards
    if params.entry:
        scores = search_generated(wildcards.set, params.entry, wildcards.who)
    else:
        scores = search_real(dict(snakemake.input), wildcards.who, strict=params.strict)
    write_frame(scores, snakemake.output.scores)
