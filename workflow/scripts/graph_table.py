import pandas as pd

from whichway.render.paper.tables.graphs import TABLES
from whichway.render.table import write_page, write_table
from whichway.study.job import job_log

with job_log(snakemake.log[0]):
    table = TABLES[snakemake.wildcards.name](pd.read_csv(snakemake.input.scores))
    write_table(table, snakemake.output.csv.removesuffix(".csv"))
    write_page(table, snakemake.output.page)
