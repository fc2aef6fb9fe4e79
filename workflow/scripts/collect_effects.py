from pathlib import Path

from whichway.base.printed_table import write_page, write_table
from whichway.replication.report.tables.effects import TABLES
from whichway.replication.study.effects import PEER_PACKAGES, collected
from whichway.replication.study.job import job_log, write_json
from whichway.replication.study.provenance import code_and_hardware
from whichway.replication.study.scores import write_frame

with job_log(snakemake.log[0]):
    scores = collected(snakemake.input.parts)
    write_frame(scores, snakemake.output.scores)
    made_from = {"study": "effects", **code_and_hardware(PEER_PACKAGES)}
    write_json(snakemake.output.provenance, made_from | {"settings": snakemake.params.settings})
    for page in map(Path, snakemake.output.pages):
        table = TABLES[page.stem](scores)
        write_table(table, page.with_suffix(""))
        write_page(table, page)
