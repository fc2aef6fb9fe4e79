from whichway.replication.study.job import job_log, write_json
from whichway.replication.study.scores import read_scores
from whichway.replication.training.calibration import refit

with job_log(snakemake.log[0]):
    write_json(snakemake.output.calibration, refit(read_scores(snakemake.input.scores)))
