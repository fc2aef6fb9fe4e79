"""A study, an old `scores.csv` and pickled results, all written by the release."""

import json
import os
import pickle
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from whichway import Result

METHODS = ("gplvm", "auto", "gp", "mcm1", "sloppy", "cdci", "picky")
TERMS = ["x", "y|x", "y", "x|y"]
COLUMNS = [
    *("truth", "weight", "group", "rows", "score", "error", "verdict", "probability", "seconds"),
    *("status", "reason", "notes", *TERMS, "x->y", "y->x"),
]
MARK = 2.0**-20  # nats: too little to change a verdict, and added without rounding


def read_study(folder):
    scores = pd.read_csv(folder / "results/mine/scores.csv", float_precision="round_trip")
    methods = json.loads((folder / "results/mine/provenance.json").read_text())["methods"]
    fits = folder.glob("results/fits/*/*/*.npz")
    return SimpleNamespace(
        scores=scores.set_index(["method", "dataset", "pair"]).sort_index()[COLUMNS],
        versions={name: method["version"] for name, method in methods.items()},
        fits={path: (path.stat().st_mtime_ns, path.read_bytes()) for path in fits},
    )


def mark_terms(path):
    """Shift a stored fit's terms, so that they can be told from those of the same fit made anew."""
    date = path.stat().st_mtime_ns
    with np.load(path) as file:
        content = dict(file)
    record = json.loads(content["record"].item())
    for fit in record["fits"].values():
        fit["value"] += MARK
    np.savez(path, **{**content, "record": json.dumps(record)})
    os.utime(path, ns=(date, date))


@pytest.fixture(scope="module")
def study(stored, snakemake):
    """The study as the release left it, and after today's code has run it."""
    for path in stored.glob("results/fits/auto-*/pairs/*.npz"):
        mark_terms(path)
    old = read_study(stored)
    snakemake("mine", "--configfile", "study.json", "--forcerun", "collect", "fit_baseline")
    return old, read_study(stored)


def test_stored_fits_are_left_untouched(study):
    old, new = study
    assert len(old.fits) == 31
    assert {path: new.fits.get(path) for path in old.fits} == old.fits
    folders = {path.parent for path in old.fits}
    assert [path for path in new.fits if path.parent in folders and path not in old.fits] == []


@pytest.mark.parametrize("method", METHODS)
def test_a_method_is_fitted_again_only_if_its_version_was_raised(study, method):
    before, after = (each.scores.loc[method] for each in study)
    old, new = (each.versions[method] for each in study)
    pd.testing.assert_series_equal(after["status"], before["status"])
    if new != old:
        assert new > old and not after["seconds"].equals(before["seconds"])
    elif method == "auto":
        # Its cheap components may be computed anew, and on another processor. Its GPLVMs may not.
        pd.testing.assert_frame_equal(after[TERMS], before[TERMS] + MARK, check_exact=True)
        rest = after.columns.drop([*TERMS, "seconds"])
        pd.testing.assert_frame_equal(after[rest], before[rest], rtol=1e-6, atol=0)
    else:  # a repeated fit would give the same score, but never in the same time
        pd.testing.assert_frame_equal(after, before, check_exact=True)


def test_a_users_method_is_not_called_again_even_where_it_failed(study, stored):
    failed = study[1].scores.loc["picky", "my-pairs", "arch"]
    assert failed["status"] == "failed" and "too skewed" in failed["reason"]
    assert not (stored / "picky.calls").exists()


def test_the_studys_table_is_made_again(study, stored):
    table = stored / "results/mine/tables/accuracy.md"
    assert table.stat().st_mtime > (stored / "study.json").stat().st_mtime
    assert "My pairs" in table.read_text() and "picky" in table.read_text()


def test_old_scores_with_old_diagnostic_columns_still_make_tables(stored, snakemake):
    folder = stored / "results/extended"
    scores = (folder / "scores.csv").read_text()
    assert "voice:hsic" in scores and "variant:aic" in scores
    tables = [f"results/extended/tables/{name}.md" for name in ("table1", "auto-tuebingen")]
    snakemake(*tables, "--allowed-rules", "table")
    assert "73.5" in (stored / tables[0]).read_text()  # the AUC of gplvm, as the release printed it
    assert "79.6" in (stored / tables[1]).read_text()  # and that of auto
    assert (folder / "scores.csv").read_text() == scores


@pytest.mark.parametrize("method", ["auto", "gplvm", "mcm1", "sloppy"])
def test_a_pickled_result_loads_prints_and_plots(stored, method):
    result = pickle.loads((stored / f"pickles/{method}.pickle").read_bytes())
    expected = json.loads((stored / f"pickles/{method}.json").read_text())
    assert isinstance(result, Result)
    assert {name: getattr(result, name) for name in expected} == expected
    assert result.to_dict().items() >= expected.items()
    for text in (str(result), result._repr_html_()):
        assert all(word in text for word in ("light", "growth", method))
    assert isinstance(result.plot(), Figure)
    assert pickle.loads(pickle.dumps(result)) == result
