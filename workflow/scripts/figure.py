from whichway.render.paper.catalogue import FIGURES
from whichway.render.style import save_figure
from whichway.study.job import job_log
from whichway.study.scores import read_study

with job_log(snakemake.log[0]):
    figure = FIGURES[snakemake.wildcards.figure].build(read_study(**snakemake.input))
    save_figure(figure, *snakemake.output)
