from whichway.study.covariates import judge_scenario
from whichway.study.job import job_log
from whichway.study.scores import write_frame

with job_log(snakemake.log[0]):
    params, wildcards = snakemake.params, snakemake.wildcards
    scores = judge_scenario(
        wildcards.scenario, wildcards.method, pairs=params.pairs, rows=params.rows, seed=params.seed
    )
    write_frame(scores, snakemake.output.scores)
