from dataclasses import asdict

import numpy as np
import pytest

from whichway.base.errors import InputError
from whichway.replication.datasets.archive import read_archive, write_archive
from whichway.replication.datasets.labelled import LabelledPair
from whichway.replication.datasets.tables.labelled import generated_tables

X, Y = np.random.default_rng(0).normal(size=(2, 30))


def test_each_pair_comes_back_checked_and_to_the_last_bit(tmp_path):
    pairs = [
        LabelledPair("gap", np.where(np.arange(30) == 3, np.nan, X), Y, 1),
        LabelledPair("flat", X, np.ones(30), 1),
        LabelledPair("whole", X, Y, -1, 0.5, "lab"),
    ]
    write_archive(pairs, tmp_path / "set.npz")
    gap, flat, whole = read_archive(tmp_path / "set.npz")

    assert (len(gap.pair), gap.pair.notes) == (29, ("1 row with a missing value was dropped.",))
    assert flat.pair is None
    assert "constant" in flat.problem
    assert (whole.truth, whole.weight, whole.group) == (-1, 0.5, "lab")
    np.testing.assert_array_equal([whole.pair.values[0], whole.pair.values[1]], [X, Y])


def test_the_digest_follows_the_values_alone(tmp_path):
    pairs = [LabelledPair("a", X, Y, 1), LabelledPair("b", X, Y, -1), LabelledPair("c", Y, X, 1)]
    first, renamed, swapped = write_archive(pairs, tmp_path / "set.npz")
    assert first.digest == renamed.digest != swapped.digest


@pytest.mark.parametrize(("count", "message"), [(0, "no pairs"), (2, "2 pairs named 'a'")])
def test_an_empty_or_ambiguous_data_set_is_refused(tmp_path, count, message):
    with pytest.raises(InputError, match=message):
        write_archive([LabelledPair("a", X, Y, 1)] * count, tmp_path / "set.npz")


def test_a_panel_comes_back_with_its_groups_time_and_past(tmp_path):
    shape = {"columns": 3, "rows": 200, "waves": 5}
    (table,) = generated_tables("panel-delayed", tables=1, resamples=0, seed=0, lags=1, **shape)
    (entry,) = write_archive([table], tmp_path / "set.npz")
    found, expected = entry.table.sample, table.sample()
    assert found.group and found.time and len(found.past) == 3
    np.testing.assert_equal(asdict(found), asdict(expected))
    assert entry.links and all(cause in {c.name for c in found.past} for cause, _ in entry.links)
