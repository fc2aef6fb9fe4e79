import numpy as np
import pytest

from whichway.data.pair import make_pair
from whichway.datasets.simulate import stress
from whichway.engines.contract import Fit, Run
from whichway.methods.auto.combination import UNDECIDED_BELOW, WEIGHTS, combine, pool
from whichway.methods.auto.method import AUTO
from whichway.methods.auto.residuals import examine
from whichway.methods.contract import Evidence
from whichway.methods.gplvm import GPLVM
from whichway.run.evaluator import analyse

RNG = np.random.default_rng(0)
X, NOISE = RNG.normal(size=(2, 200))
Y = np.tanh(2 * X) + 0.2 * NOISE


def with_terms(x, y, *, factor=0.0, gain=0.0):
    """Auto's evidence when the GPLVM is taken to give this log Bayes factor and gain."""
    fits = {"x": Fit(0.0), "y": Fit(0.0)}
    values = {"y|x": gain + min(factor, 0), "x|y": gain - max(factor, 0)}
    fits |= {term: Fit(value) for term, value in values.items()}
    pair = make_pair(x, y)
    return combine(pair, {"gplvm": GPLVM.evidence(fits), "residuals": examine(pair, None, Run())})


def test_the_score_is_the_bayes_factor_when_every_component_is_as_large():
    size = 40 / WEIGHTS["gplvm"].typical
    assert pool({name: size * v.typical for name, v in WEIGHTS.items()}) == pytest.approx(40)


def test_each_component_finds_most_clean_directions():
    pairs = [pair for pair in stress.generate(20, 300, seed=9) if pair.group == "clean"]
    found = [(with_terms(pair.x, pair.y, gain=100).diagnostics, pair.truth) for pair in pairs]
    for name in set(WEIGHTS) - {"gplvm"}:
        assert sum(each[f"component:{name}"] * truth > 0 for each, truth in found) >= 16, name


def test_swapping_and_units_leave_the_components_exact():
    x, y = np.round(np.exp(X), 1), np.maximum(Y, -0.5)
    plain = with_terms(x, y, factor=3, gain=100)
    assert with_terms(5 * y - 2, x / 9 + 1, factor=-3, gain=100).score == -plain.score


def test_a_note_says_when_the_gplvm_is_overruled():
    assert "outweigh the GPLVM" in with_terms(X, Y, factor=-2, gain=100).notes[0]
    assert not with_terms(X, Y, factor=2, gain=100).notes


@pytest.mark.parametrize(
    ("y", "gain", "verdict", "words"),
    [
        (np.exp(NOISE), 9, "independent", "no dependence"),
        (X + NOISE, 70, "undecided", "straight line"),
        (X + NOISE > 0, 40, "undecided", "two values"),
        ((X > 0) * np.where(NOISE > 0, 0.3, 0.1 + 0.2), 40, "undecided", "two values"),
    ],
)
def test_no_direction_is_a_verdict_that_score_and_probability_bear_out(y, gain, verdict, words):
    evidence = with_terms(X, y, factor=9, gain=gain)
    assert evidence.verdict == verdict
    assert words in evidence.notes[0]
    assert abs(evidence.score) < UNDECIDED_BELOW
    assert evidence.probability == pytest.approx(0.5, abs=0.06)


def test_the_probability_rises_is_symmetric_and_agrees_with_the_verdict():
    x, noise = np.random.default_rng(1).random((2, 100))
    facts = {**examine(make_pair(x, x + noise), None, Run()).diagnostics, "non_normality": 9}
    residuals = Evidence(0, diagnostics=facts | dict.fromkeys(WEIGHTS, 0))
    terms = {"x": 0, "y": 0, "y|x": 100, "x|y": 100}
    found = [
        combine(None, {"gplvm": Evidence(score, terms=terms), "residuals": residuals})
        for score in np.sinh(np.linspace(-10, 10, 201))
    ]
    chances = np.array([each.probability for each in found])
    assert np.all(np.diff(chances) > 0)
    np.testing.assert_allclose(chances + chances[::-1], 1)
    verdicts = np.array([each.verdict for each in found])
    close = chances[verdicts == "undecided"]
    assert chances[verdicts == "y->x"].max() < close.min() < 0.5
    assert chances[verdicts == "x->y"].min() > close.max() > 0.5
    assert all(bool(each.notes) == (each.verdict == "undecided") for each in found)


def test_either_the_evidence_or_the_ranks_can_show_dependence():
    assert not with_terms(X, np.exp(NOISE), gain=50).diagnostics["independent"]
    assert not with_terms(X, 0.3 * X + NOISE, gain=5).diagnostics["independent"]


def test_a_line_with_other_noise_has_a_direction():
    x, noise = np.random.default_rng(1).random((2, 400))
    assert with_terms(x, x + noise, gain=100).verdict == "x->y"


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (X, 2 * X + 1),
        (X, X**3),
        (np.arange(20.0), np.arange(20.0)),
        (X > 0, X > 0),
        (np.arange(20) == 3, np.arange(20) == 4),
        (np.round(X), np.round(X) ** 2),
        (np.exp(8 * X), 1 / NOISE),
        (X, np.where(X > 1.2, 1e9 + 1e6 * NOISE, X**2)),
        (np.where(X > 0, -9999, X), np.where(X > 0, Y, -9999)),
        (X + 1e6 * (X > 0), np.where(X > 1.5, Y, 0)),
    ],
)
@pytest.mark.filterwarnings("error")
def test_degenerate_pairs_have_finite_components(x, y):
    assert np.isfinite(list(with_terms(x, y).diagnostics.values())).all()


@pytest.mark.parametrize(
    ("x", "y", "verdict"),
    [
        (X, Y, "x->y"),
        (X, np.round(3 * Y), "x->y"),
        (np.exp(Y), np.exp(X), "y->x"),
        (np.r_[40, X[1:]], np.r_[Y[:-2], -999, 25], "x->y"),
        (X, NOISE, "independent"),
        (X, X + NOISE, "undecided"),
    ],
    ids=["clean", "rounded", "log-normal", "outliers", "independent", "linear"],
)
def test_verdicts_with_the_real_engine(x, y, verdict):
    assert analyse(AUTO, make_pair(x, y), Run()).evidence.verdict == verdict


def test_on_clean_columns_the_terms_are_the_gplvms():
    own, other = (analyse(each, make_pair(X, Y), Run()).evidence for each in (AUTO, GPLVM))
    assert own.terms == pytest.approx(other.terms, abs=0.5)
