"""A term with covariates: y = f(x, w) + h₁(z₁) + … + noise.

The starts are raced, and the grid chosen, on what an additive regression leaves of the target.
The winner is then finished with the h in the bound, where they are integrated out like f.
The levels of a group stay as the regression fitted them, and the evidence is charged for them.
"""

from dataclasses import dataclass, replace

import numpy as np

from whichway.base.column import Array, Column
from whichway.methods.gplvm.core.model import Covariates, Hyper, Parameters, Rows
from whichway.methods.gplvm.optimisation import Optimum
from whichway.methods.gplvm.search import Optimiser, Search, Steps, search_cause, search_marginal
from whichway.methods.gplvm.settings import Settings
from whichway.methods.gplvm.solution import to_fit
from whichway.methods.terms import Fit, Term
from whichway.stats.additive.regression import AdditiveFit, fit_additive

_LEAST_UNIT = 1e-6  # of the target's deviation; a standardised column is rounded not far below
_FEWEST_FEATURES = 16


@dataclass(frozen=True, eq=False)
class Adjusted:
    """A term less its covariates' fitted effect, in units of what is left."""

    rows: Rows  # one for each input row, sorted; with a single knot
    order: np.ndarray  # the input row of each
    unit: float  # in standardised units
    variances: Array  # the regression's prior variance for each block
    levels: Array  # of each row's group, in standardised units
    share: float  # of the rows that the levels leave: (rows − groups) / rows


def search_given(term: Term, settings: Settings) -> Steps[Fit]:
    optimiser = Optimiser(settings, len(term.target.values))
    adjusted = adjust(term)
    x, y = adjusted.rows.x, adjusted.rows.y
    if term.cause is None:
        plain = yield from search_marginal(y, settings)
    else:
        plain = yield from search_cause(x, y, optimiser)
    fit = _to_fit(adjusted, (yield from _finish(adjusted, plain, optimiser)))

    if term.marginal and optimiser.is_near(fit.value, term.marginal.value):
        # With one knot the length scale in x is infinite, and only a line in x is left.
        adjusted = adjust(term, with_cause=False)
        arrays = term.marginal.arrays
        start = Parameters(
            Hyper(*arrays["hyper"]),
            arrays["mean"][adjusted.order],
            arrays["log_variance"][adjusted.order],
            arrays["log_block_variance"],
        )
        imitation = yield from optimiser.optimise(adjusted.rows, start, int(arrays["w_points"]))
        fit = max(fit, _to_fit(adjusted, imitation), key=lambda each: each.value)
    return fit


def adjust(term: Term, *, with_cause: bool = True) -> Adjusted:
    """`with_cause` lets the cause compete in the regression, so the h take none of its effect."""
    target = term.target.standardised
    cause = term.cause.standardised if term.cause else np.zeros(len(target))
    order = np.lexsort([*(each.values for each in term.given), cause, target])
    found = fit_additive(
        _sorted(term.target, order),
        [_sorted(each, order) for each in term.given],
        _sorted(term.cause, order) if term.cause and with_cause else None,
        _sorted(term.group, order) if term.group else None,
    )
    residuals = target[order] - found.effect
    unit = max(float(np.sqrt(np.mean(residuals**2))), _LEAST_UNIT)
    y = residuals / unit
    covariates = _padded(found, unit)
    rows = Rows(cause[order], y, np.ones(len(y)), y @ y, np.zeros(1), covariates)
    variances = np.pad(found.variances / unit**2, (0, len(covariates.block) - len(found.variances)))
    share = 1 - len(np.unique(term.group.values)) / len(y) if term.group else 1.0
    return Adjusted(rows, order, unit, variances, found.levels, share)


def _sorted(column: Column, order: np.ndarray) -> Column:
    """With levels numbered as they appear, so that their names do not even change the rounding."""
    if column.kind != "nominal":
        return Column(column.name, column.standardised[order])
    _, first, place = np.unique(column.values[order], return_index=True, return_inverse=True)
    return Column(column.name, first[place].astype(float), "nominal")


def _padded(found: AdditiveFit, unit: float) -> Covariates:
    """Pad the features to a power of two, since a GPU compiles each number of them apart."""
    size = max(_FEWEST_FEATURES, 2 ** (len(found.weights) - 1).bit_length())
    spare = (0, size - len(found.weights))
    features = np.pad(found.features, (spare, (0, 0)))
    blocks = np.pad(found.blocks, spare, constant_values=size - 1)
    return Covariates(features, features @ features.T, blocks, np.pad(found.weights / unit, spare))


def _finish(adjusted: Adjusted, plain: Optimum, optimiser: Optimiser) -> Search:
    """From the optimum for the residuals, whose rows are merged and in another order."""
    rows = adjusted.rows._replace(knots=plain.term.knots)
    place = np.searchsorted(plain.term.x + 1j * plain.term.y, rows.x + 1j * rows.y)
    hyper, mean, log_variance, _ = plain.parameters
    # A block that the regression left out starts where it costs little, but can still grow.
    slight = 0.3 * plain.byproducts.noise / len(place)
    log_block_variance = np.log(np.maximum(adjusted.variances, slight))
    start = Parameters(hyper, mean[place], log_variance[place], log_block_variance)
    joint = yield from optimiser.optimise(rows, start, plain.w_points)
    if optimiser.finer_grid(plain):  # growing was tried, and did not gain
        return joint
    return (yield from optimiser.refine(joint))


def _to_fit(adjusted: Adjusted, optimum: Optimum) -> Fit:
    """In standardised units and the input's order, but for the parameters of a later start."""
    fit, unit, restore = to_fit(optimum), adjusted.unit, np.argsort(adjusted.order)
    covariates = adjusted.rows.covariates
    assert covariates is not None
    of_f, of_h = np.split(optimum.byproducts.coefficients, [-len(covariates.centre)])
    effect = unit * ((covariates.centre + of_h) @ covariates.features) + adjusted.levels
    arrays = {name: fit.arrays[name] for name in ("hyper", "knots", "w_points")} | {
        "coefficients": unit * of_f,
        "noise": unit**2 * fit.arrays["noise"],
        "covariate_effect": effect[restore],
        "mean": optimum.parameters.mean[restore],
        "log_variance": optimum.parameters.log_variance[restore],
        "log_block_variance": optimum.parameters.log_block_variance,
    }
    # Each level takes up one row's noise, so what is left is too narrow by the root of the share.
    share, rows = adjusted.share, len(restore)
    value = share * (fit.value - rows * float(np.log(unit / np.sqrt(share))))
    return replace(fit, value=value, arrays=arrays)
