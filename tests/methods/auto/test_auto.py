from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, ndtr

from whichway.base.pair import make_pair
from whichway.methods.auto import method
from whichway.methods.auto.calibration import shipped_scale
from whichway.methods.auto.combination import combine
from whichway.methods.auto.method import AUTO
from whichway.methods.gplvm.method import GPLVM
from whichway.methods.instant.comparison import tempered
from whichway.methods.instant.method import INSTANT
from whichway.methods.terms import Fit, Run
from whichway.run.evaluator import Evaluator, analyse

RNG = np.random.default_rng(0)
X, NOISE = RNG.normal(size=(2, 200))
Y = np.tanh(2 * X) + 0.2 * NOISE


def with_terms(x, y, *, factor=0.0, gain=0.0, origin=""):
    """Auto's evidence when the GPLVM is taken to give this log Bayes factor and gain."""
    values = {"x": 0, "y": 0, "y|x": gain + min(factor, 0), "x|y": gain - max(factor, 0)}
    gplvm = GPLVM.evidence({term: Fit(value) for term, value in values.items()})
    pair = replace(make_pair(x, y), origin=origin)
    return combine(pair, {"gplvm": gplvm, "instant": analyse(INSTANT, pair, Run()).evidence})


def test_the_score_is_the_log_odds_and_rises_with_the_bayes_factor():
    found = [with_terms(X, Y, factor=factor, gain=100) for factor in (-50, 0, 5, 500)]
    scores = [each.score for each in found]
    assert np.all(np.diff(scores) > 0)
    np.testing.assert_allclose([each.probability for each in found], expit(scores))


def test_the_gplvm_has_no_say_on_a_column_of_two_values():
    assert len({with_terms(X > 0, Y, factor=factor, gain=100).score for factor in (-50, 50)}) == 1


def test_swapping_negates_the_score_exactly():
    x, y = np.round(np.exp(X), 1), np.maximum(Y, -0.5)
    assert (
        with_terms(y, x, factor=-3, gain=100).score == -with_terms(x, y, factor=3, gain=100).score
    )


def test_a_note_says_when_the_gplvm_is_overruled():
    assert "outweighs the GPLVM" in with_terms(X, Y, factor=-2, gain=100).notes[0]
    assert not with_terms(X, Y, factor=2, gain=100).notes


@pytest.mark.parametrize(
    ("x", "y", "gain", "verdict", "words"),
    [
        (X, np.exp(NOISE), 9, "independent", "no trend"),
        (X, X + NOISE, 70, "undecided", "straight line"),
        (X > 1, X + NOISE > 0, 40, "undecided", "two values"),
    ],
)
def test_no_direction_is_a_verdict_that_the_probability_bears_out(x, y, gain, verdict, words):
    evidence = with_terms(x, y, factor=9, gain=gain)
    assert evidence.verdict == verdict
    assert words in evidence.notes[-1]
    assert 0.4 < evidence.probability < 0.6


def test_either_the_evidence_or_the_ranks_can_show_dependence():
    assert with_terms(X, np.exp(NOISE), gain=50).verdict != "independent"
    assert with_terms(X, 0.3 * X + NOISE, gain=5).verdict != "independent"


def test_a_known_origin_gets_the_map_that_has_not_seen_it():
    found = with_terms(X, Y, gain=100, origin="psid")
    assert shipped_scale("psid") != shipped_scale()
    assert found.score == tempered(found.diagnostics["pooled"], shipped_scale("psid"))


@pytest.mark.parametrize(
    ("x", "y", "verdict"),
    [
        (X, Y, "x->y"),
        (X, np.round(3 * Y), "x->y"),
        (np.exp(Y), np.exp(X), "y->x"),
        (np.r_[40, X[1:]], np.r_[Y[:-2], -999, 25], "x->y"),
        (X, 100 * ndtr(1.2 * (X + NOISE)), "x->y"),
        (X > 0, (X > 0) + 0.15 * NOISE, "x->y"),
        (X, NOISE, "independent"),
        (X, X + NOISE, "undecided"),
    ],
    ids=["clean", "rounded", "log", "outliers", "per cent", "binary", "independent", "linear"],
)
def test_verdicts_with_the_real_engine(x, y, verdict):
    assert analyse(AUTO, make_pair(x, y), Run()).evidence.verdict == verdict


def test_neither_the_order_of_tied_rows_nor_the_seed_moves_the_score():
    x, y = np.round(X), np.round(X + NOISE)
    order = np.argsort(-y)
    first = analyse(AUTO, make_pair(x, y), Run(0)).evidence
    second = analyse(AUTO, make_pair(x[order], y[order]), Run(1)).evidence
    assert (first.score, first.terms) == (second.score, second.terms)


def test_pairs_share_a_marginal_though_each_sorts_its_rows(monkeypatch):
    fitted = []

    def fit(terms, settings, run):
        fitted.extend(term for term in terms if term.cause is None)
        return [Fit(0.0) for _ in terms]

    monkeypatch.setattr(method, "GPLVM", replace(GPLVM, fit=fit))
    evaluator = Evaluator(AUTO, Run())
    for columns in ((np.round(X), Y), (np.round(X), NOISE), (NOISE, Y)):
        evaluator.analyse(make_pair(*columns))
    assert len(fitted) == 3


def test_on_clean_columns_the_terms_are_the_gplvms():
    own, other = (analyse(each, make_pair(X, Y), Run()).evidence for each in (AUTO, GPLVM))
    assert own.terms == pytest.approx(other.terms, abs=0.5)
