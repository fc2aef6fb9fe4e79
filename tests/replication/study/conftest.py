import numpy as np
import pytest

from whichway.replication.datasets.archive import write_archive
from whichway.replication.datasets.labelled import LabelledPair
from whichway.replication.study.recipe import make_recipe
from whichway.replication.study.shard import Shard

LAST = "len(x) if x.min() < y.min() else -len(x)"  # the effect is skewed to the right


@pytest.fixture
def make_shard(tmp_path, monkeypatch):
    """A shard of four pairs, named for their 40 to 43 rows. `body` starts a method's code."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    causes = [rng.normal(size=rows) for rows in range(40, 44)]
    pairs = [LabelledPair(str(len(x)), x, x**2 + rng.normal(size=len(x)), 1) for x in causes]
    write_archive(pairs, "set.npz")

    def make(name="own", body=None, stage="score", **options):
        if body:
            head = "import os, signal, time\ndef score(x, y, seed):\n"
            (tmp_path / "own.py").write_text(f"{head}    {body}\n    return {LAST}\n")
        recipe = make_recipe(name, {"file": "own.py"} if body else {}, cap=None, seed=0)
        options = {"time_limit": 60, **options}
        return Shard(recipe=recipe, stage=stage, archive="set.npz", **options)

    return make
