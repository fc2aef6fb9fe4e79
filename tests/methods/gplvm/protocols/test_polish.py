from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("gpflow")

from whichway.base.column import Column
from whichway.methods.contract import FELL_BACK
from whichway.methods.gplvm.method import GPLVM
from whichway.methods.gplvm.protocols import polish
from whichway.methods.gplvm.protocols.method import POLISHED
from whichway.methods.gplvm.settings import Settings
from whichway.methods.terms import Run, Term

x, noise = np.random.default_rng(0).normal(size=(2, 40))
CAUSE = Column("x", x.round(1))
EFFECT = Column("y", np.exp(np.tanh(x) + 0.3 * noise).round(1))  # some rows are alike, and merged
MARGINAL = Term(EFFECT)


def fit(method, term, **changes):
    return method.fit([term], method.configured(changes).settings, Run())[0]


@pytest.mark.parametrize("cause", [None, CAUSE])
def test_gpflow_starts_at_the_fast_engines_bound(cause):
    term = replace(MARGINAL, cause=cause, marginal=fit(GPLVM, MARGINAL))
    found = fit(POLISHED, term, max_steps=1)
    assert found.arrays["start_bound"] == pytest.approx(fit(GPLVM, term).value, abs=0.1)
    assert found.value >= found.arrays["start_bound"]


def test_it_finds_what_a_fast_fit_that_was_cut_short_has_missed(monkeypatch):
    monkeypatch.setattr(polish, "Settings", lambda: Settings(max_evaluations=1))
    term = replace(MARGINAL, cause=CAUSE, marginal=fit(GPLVM, MARGINAL))
    found = fit(POLISHED, term)
    assert found.converged and found.value > found.arrays["start_bound"] + 2
    assert found.value == pytest.approx(fit(GPLVM, term).value, abs=0.5)
    assert len(np.unique(found.arrays["inducing_points"][:, 0])) > 20  # no longer a grid
    assert not fit(POLISHED, term, max_steps=2).converged


@pytest.mark.parametrize("case", ["no noise", "spikes"])
def test_a_term_that_gpflow_cannot_evaluate_keeps_the_fast_bound_and_says_so(case):
    term = Term(Column("y", np.random.default_rng(0).poisson(3, 150).astype(float)))
    if case == "no noise":
        term = Term(CAUSE, CAUSE, marginal=fit(GPLVM, Term(CAUSE)))
    found = fit(POLISHED, term, max_steps=1)
    assert [note.kind for note in found.notes] == [FELL_BACK] and not found.converged
    assert found.value == fit(GPLVM, term).value
