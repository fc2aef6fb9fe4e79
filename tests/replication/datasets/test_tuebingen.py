import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from whichway.replication.datasets.formats import read_mooij
from whichway.replication.datasets.tuebingen import read_tuebingen


def test_the_99_pairs_have_their_official_ids():
    rows = {pair.name: len(pair.x) for pair in read_tuebingen()}
    assert (len(rows), min(rows.values()), max(rows.values())) == (99, 94, 16382)
    assert "104" in rows
    assert not {"52", "71"} & set(rows)


def test_cdt_is_not_imported():
    code = "import sys, whichway.replication.datasets.tuebingen as t; "
    code += "t.read_tuebingen(); print(*sys.modules)"
    assert "cdt" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_they_are_the_official_pairs_with_the_cause_first(mirror):
    official = {pair.name: pair for pair in read_mooij(mirror / "tuebingen")}
    pairs = read_tuebingen()
    for pair in pairs:
        same = official[pair.name]
        np.testing.assert_allclose([pair.x, pair.y], [same.x, same.y][:: same.truth], rtol=1e-5)

    weights = pd.Series({pair.name: official[pair.name].weight for pair in pairs})
    by_source = weights.groupby([pair.group for pair in pairs]).sum()
    # Pair 101 shares its source with pair 105, which is not among the 99.
    # A source has up to 12 weights, each rounded to three places.
    assert by_source.drop("pair-101").to_numpy() == pytest.approx(1, abs=12 * 0.0005)
