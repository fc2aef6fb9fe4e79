from whichway.base.printed_table import write_page, write_table
from whichway.replication.report.catalogue import TABLES
from whichway.replication.study.job import job_log
from whichway.replication.study.scores import read_study

with job_log(snakemake.log[0]):
    table = TABLES[snakemake.wildcards.table].build(read_study(**snakemake.input))
    write_table(table, snakemake.output.csv.removesuffix(".csv"))
    write_page(table, snakemake.output.page)
