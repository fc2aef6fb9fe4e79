import numpy as np
import pytest
from whichway.decision.verdict import decide
from whichway.methods.auto.opinions import examine
from whichway.methods.auto.score import PREFIX, UNDECIDED_BELOW, VOICES, pool

from whichway.data.pair import make_pair
from whichway.datasets.simulate import stress
from whichway.engines.contract import Fit, Run
from whichway.methods.auto.method import AUTO
from whichway.methods.gplvm import GPLVM
from whichway.run.evaluator import analyse

RNG = np.random.default_rng(0)
X, NOISE = RNG.normal(size=(2, 200))
Y = np.tanh(2 * X) + 0.2 * NOISE


def with_terms(x, y, *, factor=0.0, gain=0.0):
    """Auto's evidence when the GPLVM is taken to give this log Bayes factor and gain."""
    fits = {"x": Fit(0.0), "y": Fit(0.0)}
    values = {"y|x": gain + min(factor, 0), "x|y": gain - max(factor, 0)}
    directions = stages.directions(stages.prepare(AUTO, make_pair(x, y), Run()), fits)
    for (term, value), direction in zip(values.items(), directions, strict=True):
        fits[term] = Fit(value, arrays={PREFIX + k: v for k, v in examine(direction, 0).items()})
    return stages.combine(AUTO, fits)


def test_the_score_is_the_bayes_factor_when_every_voice_is_as_loud():
    loudness = 40 / VOICES["gplvm"].typical
    assert pool({name: loudness * v.typical for name, v in VOICES.items()}) == pytest.approx(40)


def test_each_opinion_finds_most_clean_directions():
    pairs = [pair for pair in stress.generate(20, 300, seed=9) if pair.group == "clean"]
    found = [(with_terms(pair.x, pair.y, gain=100).diagnostics, pair.truth) for pair in pairs]
    for name in set(VOICES) - {"gplvm"}:
        assert sum(voices[f"voice:{name}"] * truth > 0 for voices, truth in found) >= 16, name


def test_swapping_and_units_leave_the_opinions_exact():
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
    decision = decide("auto", evidence)
    assert decision.verdict == verdict
    assert words in decision.notes[0]
    assert abs(evidence.score) < UNDECIDED_BELOW
    assert decision.probability == pytest.approx(0.5, abs=0.06)


def test_either_the_evidence_or_the_ranks_can_show_dependence():
    assert not with_terms(X, np.exp(NOISE), gain=50).diagnostics["independent"]
    assert not with_terms(X, 0.3 * X + NOISE, gain=5).diagnostics["independent"]


def test_a_line_with_other_noise_has_a_direction():
    x, noise = np.random.default_rng(1).random((2, 400))
    assert decide("auto", with_terms(x, x + noise, gain=100)).verdict == "x->y"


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
def test_degenerate_pairs_have_finite_opinions(x, y):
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
    assert decide("auto", analyse(AUTO, make_pair(x, y), Run()).evidence).verdict == verdict


def test_on_clean_columns_the_terms_are_the_gplvms():
    own, other = (analyse(each, make_pair(X, Y), Run()).evidence for each in (AUTO, GPLVM))
    assert own.terms == pytest.approx(other.terms, abs=0.5)
