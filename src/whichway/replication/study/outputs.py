"""What is made from a collected study, besides the catalogue's plain tables and figures."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from whichway.base.atomic import atomic_path
from whichway.methods.terms import Run
from whichway.replication.datasets.archive import read_archive
from whichway.replication.study.collect import load_records
from whichway.replication.study.recipe import Recipe
from whichway.run.evaluator import fits_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


def mcm_figure(scores: "pd.DataFrame", outline: Mapping[str, Any]) -> "Figure":
    """Figure 1 of Guardiani et al., for the first pair that an MCM of the lowest order fitted."""
    from whichway.base.plot_style import not_run_figure
    from whichway.replication.report.figures.mcm import draw

    fitted = scores[scores["method"].isin(["mcm1", "mcm2"]) & (scores["status"] == "ok")]
    if fitted.empty:
        return not_run_figure("The study has no pair that mcm1 or mcm2 fitted.")
    row = fitted[fitted["method"] == fitted["method"].min()].iloc[0]
    entries = read_archive(outline["datasets"][row["dataset"]]["archive"])
    entry = next(entry for entry in entries if entry.name == row["pair"])
    method = outline["methods"][row["method"]]
    recipe = Recipe(**method["recipe"])
    fits = fits_of(load_records(entry, recipe)[recipe.name])
    assert entry.pair
    pair = recipe.method.lead.prepare(entry.pair, Run(recipe.seed))
    dataset = outline["datasets"][row["dataset"]]["label"]
    truth = {1: "x → y", -1: "y → x", 0: "neither"}[entry.truth]
    subject = f"{method['label']}, on pair {entry.name} of {dataset}. True direction: {truth}"
    return draw(pair, fits["x->y"], fits["y->x"], subject)


def copy_reference(files: Sequence[str], study: str, results: Path = Path("results")) -> None:
    """Replace the study's reference copy by its share of `files`, less PDFs, pages and markers."""
    source, target = results / study, results / "reference" / study
    small = [Path(file) for file in files if Path(file).suffix not in (".pdf", ".html", "")]
    copies = {target / file.relative_to(source): file for file in small if source in file.parents}
    for copy, file in copies.items():
        with atomic_path(copy) as scratch:
            shutil.copyfile(file, scratch)
    for stale in {*target.glob("tables/*"), *target.glob("figures/*")} - set(copies):
        stale.unlink()
