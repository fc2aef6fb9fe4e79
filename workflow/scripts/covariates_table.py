import pandas as pd

from whichway.render.paper.tables.covariates import covariates_table
from whichway.render.table import write_page, write_table
from whichway.study.job import job_log, write_json
from whichway.study.provenance import provenance_without_fits
from whichway.study.scores import write_frame

with job_log(snakemake.log[0]):
    scores, output = (
        pd.concat(map(pd.read_csv, snakemake.input), ignore_index=True),
        snakemake.output,
    )
    write_frame(scores, output.scores)
    write_json(output.provenance, provenance_without_fits("covariates") | snakemake.params.settings)
    write_table(table := covariates_table(scores), output.csv.removesuffix(".csv"))
    write_page(table, output.page)
