"""Each gain against a computation that shares no code with it."""

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from whichway.base.column import Column
from whichway.stats.additive.basis import basis_of
from whichway.stats.additive.contingency import fit_table
from whichway.stats.additive.noise import shape_gain
from whichway.stats.additive.probit import Probit
from whichway.stats.additive.ridge import design_of, regress
from whichway.stats.additive.scales import RecordedScale
from whichway.stats.additive.screening import Screen
from whichway.stats.additive.term import Target

X, Z, NOISE = np.random.default_rng(0).normal(size=(3, 2000))


def bases(*causes):
    return [basis_of(Column("", each)) for each in causes]


def gain(effect, *causes):
    return Target(Column("", effect)).fit(bases(*causes)).gain


def test_the_ridge_evidence_is_a_gaussian_marginal_likelihood():
    design, model = design_of(bases(X[:100])), RecordedScale(np.sin(X[:100]) + NOISE[:100])
    prior = 1 / regress(design, model.scores)[0].precision
    shape = np.eye(100) + design.features.T * prior @ design.features
    noise = model.scores @ np.linalg.solve(shape, model.scores) / 100
    joint = stats.multivariate_normal(cov=noise * shape).logpdf(model.scores)
    alone = stats.norm.logpdf(model.scores).sum() + model.shape
    assert model.fit(design)[0] == pytest.approx(joint - alone, abs=0.02)


def test_the_probit_evidence_matches_quadrature():
    cause, flags = 1.0 * (X[:300] > 0), 1.0 * (X[:300] + NOISE[:300] > 0)
    design, model = design_of(bases(cause)), Probit(flags, np.full(300, 0.5))
    (precision,) = regress(design, model.scores)[0].precision * model.scores.var()

    def likelihood(weight):
        def loss(cut):
            return -stats.norm.logcdf((2 * flags - 1) * (weight * design.features[0] - cut)).sum()

        return np.exp(-optimize.minimize_scalar(loss).fun - model.alone)

    weights = np.linspace(0, 1.6, 25)
    density = stats.norm.pdf(weights, scale=precision**-0.5) * [likelihood(w) for w in weights]
    assert model.fit(design)[0] == pytest.approx(
        np.log(integrate.simpson(density, x=weights)), abs=0.3
    )


@pytest.mark.parametrize("law", [stats.norm, stats.uniform, stats.laplace, stats.expon])
def test_a_free_shape_gains_the_negentropy(law):
    negentropy = stats.norm(scale=law.std()).entropy() - law.entropy()
    assert shape_gain(law.rvs(size=20_000, random_state=0)) / 20_000 == pytest.approx(
        negentropy, abs=0.015
    )


@pytest.mark.parametrize("scale", [lambda y: y, np.exp, np.tanh])
def test_the_gain_is_the_mutual_information_on_any_scale(scale):
    information = -np.log(1 - np.corrcoef(X, X + NOISE)[0, 1] ** 2) / 2
    assert gain(scale(X + NOISE), X) / len(X) == pytest.approx(information, abs=0.015)


def test_a_cause_may_act_on_the_spread_or_through_a_product():
    assert gain(NOISE, X) < 2
    assert gain(np.exp(X / 2) * NOISE, X) > 200
    assert gain(np.tanh(X) * np.tanh(Z) + NOISE / 4, X, Z) > 800


def test_a_curve_may_have_many_turns():
    cause = stats.norm.cdf(X)
    effect = np.sin(35 * cause) + 0.3 * NOISE
    assert gain(effect, cause) > 3 * gain(cause, effect) and gain(effect, cause) > 0.7 * len(X)


def test_the_screen_ranks_what_the_parents_leave_unexplained():
    candidates, effect = bases(X, X + 0.01 * np.roll(Z, 1), Z, np.roll(X, 1)), X + Z**2 + NOISE
    residuals = Target(Column("", effect)).fit(candidates[:1]).residuals
    gains = Screen(candidates).screening_gain([0], residuals, np.arange(len(X)))
    assert gains[2] > 100 and gains[[0, 1, 3]].max() < 5


def test_the_table_evidence_is_a_dirichlet_multinomial_likelihood():
    cause = np.digitize(X[:200], [-0.5, 0.5])
    effect = (cause + (NOISE[:200] > 0.5)) % 3
    counts = stats.contingency.crosstab(cause, effect).count
    expected = stats.contingency.expected_freq(counts) / 200

    def of_sequence(prior, seen):
        orders = stats.multinomial.logpmf(seen, seen.sum(), [1 / 3] * 3) + seen.sum() * np.log(3)
        return stats.dirichlet_multinomial.logpmf(seen, prior, seen.sum()) - orders

    best = max(
        sum(map(of_sequence, rows * expected, counts))
        - of_sequence(rows * expected.sum(axis=0), counts.sum(axis=0))
        for rows in (2, 8, 32, 128)
    )
    assert fit_table(effect, [cause]).gain == pytest.approx(best - 1)
    assert fit_table(cause, [effect]).gain == pytest.approx(best - 1)


def test_codes_in_any_order_gain_about_as_much_as_the_categories_do():
    utility = np.outer(X, [0, 2, -2, 1]) + np.random.default_rng(1).gumbel(size=(len(X), 4))
    codes = 1.0 * utility.argmax(axis=1)
    as_text = Target(Column("", codes, "nominal")).fit(bases(X)).gain
    assert gain(codes, X) == pytest.approx(as_text, rel=0.05)


def test_extra_zeros_leave_the_gain_of_the_other_rows():
    counts = 1.0 * np.random.default_rng(2).poisson(np.exp(2.5 + 0.5 * X))
    assert gain(counts * (Z > -0.4), X) == pytest.approx(
        gain(counts[Z > -0.4], X[Z > -0.4]), rel=0.05
    )
