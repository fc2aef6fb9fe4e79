from whichway.base.plot_style import save_figure
from whichway.replication.study.job import job_log
from whichway.replication.study.outputs import mcm_figure
from whichway.replication.study.scores import read_scores

with job_log(snakemake.log[0]):
    figure = mcm_figure(read_scores(snakemake.input.scores), snakemake.params.outline)
    save_figure(figure, *snakemake.output)
