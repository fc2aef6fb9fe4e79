from whichway.base.plot_style import save_figure
from whichway.replication.report.catalogue import FIGURES
from whichway.replication.study.job import job_log
from whichway.replication.study.scores import read_study

with job_log(snakemake.log[0]):
    figure = FIGURES[snakemake.wildcards.figure].build(read_study(**snakemake.input))
    save_figure(figure, *snakemake.output)
