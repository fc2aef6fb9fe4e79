"""What a finished study shows in the terminal."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from textwrap import fill

from whichway.base.escape import printable
from whichway.replication.report.captions import failure_counts, footnotes, why_not_run
from whichway.replication.report.catalogue import TABLES
from whichway.replication.report.measures.agreement import why_no_comparison
from whichway.replication.study.scores import read_study


def summarise(name: str, tables: Sequence[str], configfiles: Sequence[str | Path] = ()) -> str:
    """The first of its tables, whatever is missing from its results, and where they are."""
    folder = Path("results", name)
    study = read_study(folder / "scores.csv", folder / "study.json")
    blocks = [f"The study {name} is finished."]
    for table in tables[:1]:
        # Between the caption and the notes. Those list each failed pair, which is too much here.
        page = (folder / "tables" / f"{table}.md").read_text(encoding="utf-8").split("\n\n")
        blocks += [_wrapped(TABLES[table].caption), *(b.strip() for b in page if b[0] == "|")]
    gaps = [*why_not_run(study, study.not_run), *failure_counts(study)]
    if study.authors_not_run:
        gaps.append(why_no_comparison(study))
    notes = [*footnotes(study, study.methods), *(gaps or ["Nothing failed or was left out."])]
    report = ["snakemake", name, "--report", "report.html"]
    report += ["--configfile", *map(str, configfiles)] if configfiles else []
    made = [part for part in ("tables", "figures") if (folder / part).exists()]
    places = [
        *(f"{part:<9}{folder / part}/" for part in made),
        f"scores   {folder / 'scores.csv'}",
        f"report   {shlex.join(report)}",
    ]
    blocks += ["\n".join(_wrapped(note, "- ") for note in notes), "\n".join(places)]
    return "\n" + "\n\n".join(blocks) + "\n"


def _wrapped(text: str, start: str = "") -> str:
    """Addresses and paths stay whole, so that they can be copied."""
    line, indent = printable(start + text), " " * len(start)
    return fill(line, 100, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)
