import os
import threading
import time
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import whichway
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.direction.screen import screen_table
from whichway.analysis.read.frame import from_frame
from whichway.base.errors import FitError
from whichway.methods.contract import Factorised
from whichway.methods.registry import get_method
from whichway.methods.terms import Fit, Run


class Counter:
    """A method in the GPLVM's shape that counts its fits, and can be stopped part-way."""

    def __init__(self, stop_after=None, error=KeyboardInterrupt):
        self.marginals, self._conditionals = [], []
        self.stop_after, self.error = stop_after, error
        self.method = Factorised(
            name="counter",
            label="",
            assumes="",
            version=1,
            fit=self.fit,
        )

    def fit(self, terms, settings, run):
        targets = [term.target.standardised for term in terms]
        if terms[0].cause is None:
            self.marginals += targets
            time.sleep(0.002)  # lets another thread ask for the same column meanwhile
            return [Fit(float(np.mean(target**3))) for target in targets]
        if self.stop_after is not None and len(self.pairs) >= self.stop_after:
            raise self.error("no fit")
        self._conditionals.append(threading.get_ident())
        return [Fit(float(np.mean(terms[0].cause.standardised ** 2 * targets[0])))]

    @property
    def pairs(self):
        return self._conditionals[1::2]

    def screen(self, frame, workers=1, seed=0, **changes):
        method = replace(self.method, **changes)
        return screen_table(
            DescribedTable(from_frame(frame)), method, Run(seed), workers=workers
        ).frame()


@pytest.mark.parametrize("method", ["gp", "auto"])
def test_each_row_is_what_direction_gives(frame, method):
    frame = frame[["dose", "response", "side"]].copy()
    frame.loc[:4, "side"] = np.nan
    ranked = screen_table(
        DescribedTable(from_frame(frame)), get_method(method), Run(2), workers=3
    ).frame()
    assert list(ranked) == ["x", "y", "verdict", "score", "probability", "notes", "shape"]
    assert len(ranked) == 3
    for row in ranked.itertuples():
        alone = whichway.direction(frame[row.x], frame[row.y], method, seed=2)
        assert (row.verdict, row.score) == (alone.verdict, alone.score)
        assert (None if np.isnan(row.probability) else row.probability) == alone.probability
        assert row.notes.endswith(" ".join(alone.notes))
        # Only the screen sees the third column.
        explained = {row.x, row.y} == {"response", "side"}
        assert row.notes.startswith("Column 'dose' explains the link") == explained


def test_a_wide_quick_screen_gives_each_pair_its_own_result():
    rng = np.random.default_rng(0)
    values = np.exp(rng.normal(size=(60, 1)) + rng.normal(size=(60, 15))).round(1)
    wide = pd.DataFrame(values).add_prefix("v")
    ranked = whichway.screen(wide, "instant", missing=[])
    assert len(ranked.drop_duplicates(["x", "y"])) == 15 * 14 / 2
    for row in ranked[::7].itertuples():
        # In other units, no column is one that the screen has left remembered.
        alone = whichway.direction(3 * wide[row.x], 7 * wide[row.y], "instant", missing=[])
        assert row.score == pytest.approx(alone.score, abs=1e-4)


def test_the_ranking_does_not_depend_on_the_workers(frame):
    one, four = Counter(), Counter()
    ranked = one.screen(frame, workers=1)
    pd.testing.assert_frame_equal(
        ranked, four.screen(frame, workers=4, version=2), check_exact=True
    )
    assert len(set(four.pairs)) > 1
    assert ranked.score.abs().is_monotonic_decreasing
    assert "common cause or an indirect path" in ranked.attrs["notes"][-1]


def test_a_marginal_is_fitted_once_for_the_rows_that_it_shares(frame):
    whole, gappy = Counter(), Counter()
    whole.screen(frame, workers=4)
    assert len(whole.marginals) == 4
    frame.loc[0, "age"] = np.nan
    gappy.screen(frame, workers=4, version=2)
    assert sorted(map(len, gappy.marginals)) == [79] * 4 + [80] * 3


def test_an_interrupted_screen_fits_only_what_is_left(frame):
    with pytest.raises(KeyboardInterrupt):
        Counter(stop_after=4).screen(frame)
    resumed = Counter()
    ranked = resumed.screen(frame)
    assert len(resumed.pairs) == 2
    pd.testing.assert_frame_equal(ranked, Counter().screen(frame, version=2), check_exact=True)


@pytest.mark.parametrize(
    "change", [{"seed": 1}, {"version": 2}, {"name": "other"}, {"settings": 1}, {"max_rows": 50}]
)
def test_records_of_other_settings_are_not_reused(frame, change):
    counter = Counter()
    counter.screen(frame)
    counter.screen(frame, **change)
    assert len(counter.pairs) == 12


def test_one_changed_cell_refits_its_column_and_a_damaged_record_its_pair(frame, records):
    counter = Counter()
    counter.screen(frame)
    next(records.rglob("*.npz")).write_text('{"verdict": "x->')
    counter.screen(frame)
    assert len(counter.pairs) == 6 + 1
    frame.loc[5, "age"] = np.nextafter(frame.age[5], 0)
    counter.screen(frame)
    assert len(counter.pairs) == 6 + 1 + 3


def test_only_old_records_are_removed(frame, records):
    (records / "m/pairs").mkdir(parents=True)
    old, other = records / "m/pairs/0.result.npz", records / "m/pairs/mine.npz"
    for path in (old, other):
        path.touch()
        os.utime(path, (0, 0))
    Counter().screen(frame)
    assert not old.exists()
    assert len(list(records.rglob("*.npz"))) == 6 + 1


def test_a_screen_goes_on_when_it_cannot_keep_records(frame, records):
    records.touch()
    with pytest.warns(UserWarning, match="could not be saved"):
        assert whichway.screen(frame, "cdci").score.notna().sum() == 6


@pytest.mark.parametrize("error", [FitError, np.linalg.LinAlgError])
def test_a_failed_pair_comes_last_and_is_tried_again(frame, error):
    with pytest.raises(FitError, match="no pair could be judged.*no fit"):
        Counter(stop_after=0, error=error).screen(frame)
    ranked = Counter(stop_after=5, error=error).screen(frame)
    assert ranked.verdict.isna().tolist() == [False] * 5 + [True]
    assert "no fit" in ranked.notes.iloc[-1]
    assert Counter().screen(frame).verdict.notna().all()


def test_bad_columns_do_not_end_a_screen(frame, tmp_path):
    frame = frame.assign(
        dose=frame.dose.where(frame.index < 40),
        age=frame.age.where(frame.index >= 40).astype("Float64"),
        side=frame.side.astype(object),
        flat=1,
        huge=frame.side.mask(frame.index == 3, np.inf),
        dirty=["<0.1", *frame.side[1:]],
        site="a",
        dry=frame.dose > 0,
        day=pd.Timestamp(0),
    )
    with pytest.warns(UserWarning) as caught:
        ranked = whichway.screen(frame, "cdci", plot=tmp_path / "map.svg")
    assert [str(each.message).split("'")[1] for each in caught] == ["flat", "huge", "dirty"]
    assert {each.filename for each in caught} == {__file__}
    assert ranked.score.notna().sum() == 5
    assert "too few rows" in ranked.notes.iloc[-1]
    assert "'site', 'dry', 'day'" in ranked.attrs["notes"][-2]
    assert (tmp_path / "map.svg").stat().st_size


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("data.csv", "expected a pandas DataFrame"),
        (pd.DataFrame(), "two numeric columns"),
        (pd.DataFrame({"a": range(30), "b": 1}), "'b' is constant"),
        (pd.DataFrame(np.eye(101)), "limit for a screen is 100"),
    ],
)
def test_a_table_that_cannot_be_screened(table, message):
    with pytest.raises(whichway.InputError, match=message):
        whichway.screen(table, "cdci")


def test_a_plot_needs_a_file_name(frame):
    with pytest.raises(whichway.InputError, match="name of a file to write, not True"):
        whichway.screen(frame, "cdci", plot=True)
