from whichway.replication.report.measures.ablation import ablate
from whichway.replication.study.job import job_log
from whichway.replication.study.scores import read_scores, write_frame

with job_log(snakemake.log[0]):
    write_frame(ablate(read_scores(snakemake.input.scores)), snakemake.output.ablation)
