"""The dense routes on a small second-order MCM, which has every part of the other two models."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from whichway.methods.contract import FELL_BACK
from whichway.methods.mcm import dense, dense_geovi
from whichway.methods.mcm.binning import histogram
from whichway.methods.mcm.model import get_model
from whichway.methods.mcm.posterior import Posterior
from whichway.methods.mcm.settings import Settings
from whichway.methods.runtime.jax_session import jax_session
from whichway.replication.datasets.simulate import bci

BINS = 16


@pytest.fixture
def model():
    with jax_session():
        yield get_model(2, BINS)


def grids(count):
    return [histogram(p.x, p.y, bins=BINS).counts for p in bci.generate(count, 100, 0)]


def test_the_bound_lies_just_below_annealed_importance_sampling_both_ways(model, monkeypatch):
    pytest.importorskip("nifty8")
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "benchmarks")
    from mcm_evidence import compare, excess_energy

    [counts], excess = grids(1), excess_energy(model)
    for grid in (counts, counts.T):
        gap, error, summary = compare(model, excess, grid)
        assert error < 0.5, summary
        assert -3 * error < gap < 1.5, summary


def test_batches_that_ran_out_of_memory_give_what_single_fits_give(model, monkeypatch):
    three, search, tried = grids(3), dense.search, []  # so that the second batch is padded

    def small_card(model, counts, *arguments, **options):
        tried.append(len(counts))
        if len(counts) > 2:
            raise RuntimeError("RESOURCE_EXHAUSTED: Out of memory")
        return search(model, counts, *arguments, **options)

    monkeypatch.setattr(dense, "search", small_card)
    single, batched = (dense.infer(model, three, Settings(), 0, batch=size) for size in (None, 32))
    assert tried == [1, 1, 1, 4, 2, 2]
    assert len(batched) == 3
    for one, other in zip(single, batched, strict=True):
        assert other.elbos.mean() == pytest.approx(one.elbos.mean(), abs=0.05)
        assert other.rounds == one.rounds


def test_geovi_ends_near_the_normal_where_its_map_does_not_fold(model):
    [counts] = grids(1)
    [normal] = dense.infer(model, [counts], Settings(), 0, batch=None)
    found = dense_geovi.infer(model, counts, normal, Settings(), 0)
    assert (found.settled, found.notes) == (True, ())
    assert 0 < abs(found.elbos.mean() - normal.elbos.mean()) < 3


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"unsolved": 1}, "folded at 1 of 8 samples"),
        ({"elbos": np.full((4, 2), -1e6)}, "ran astray"),
        ({"elbos": np.full((4, 2), np.nan)}, "ran astray"),
        ({"settled": False}, "did not settle"),
    ],
)
def test_the_normal_stands_in_for_a_failed_geovi_and_says_so(fault, reason):
    normal = Posterior(np.zeros((4, 2, 3)), np.zeros((4, 2)), rounds=9, settled=True)
    found = dense_geovi.choose(replace(normal, **{"elbos": normal.elbos - 2, **fault}), normal)
    assert (found.elbos.mean(), found.settled, found.unsolved) == (0, True, 0)
    assert found.notes[0].kind == FELL_BACK
    assert reason in found.notes[0]
