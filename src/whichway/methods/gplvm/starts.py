"""Where a term's optimisation starts. Starts come from the data, so none needs a seed."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from whichway.base.column import Array
from whichway.methods.gplvm.core.model import NOISE_FLOOR, Hyper, Parameters, Rows, least_spacing
from whichway.methods.gplvm.optimisation import Optimum
from whichway.methods.gplvm.solution import mean_function, to_fit
from whichway.methods.terms import Fit


class Sharpness(NamedTuple):
    """How closely a start makes w follow the data."""

    variance: float  # of q(w)
    w_scale: float


BROAD = Sharpness(0.1, 3.0)
SHARP = Sharpness(0.02, 1.5)
SPIKY = Sharpness(5e-4, 0.7)
GENTLE_X_SCALE = 2.0

_LINEAR_VARIANCE = 0.1
_LEAST_SLACK = 0.03  # any less, and the optimiser would be slow to widen the grid
_LOG_OF_NOTHING = -40.0
_PLACES = 64  # values of w among which a row's place is sought


def normal_scores(term: Rows, signal: Array) -> Array:
    order = np.argsort(signal, kind="stable")
    weight = term.weight[order]
    scores = np.empty(len(order))
    scores[order] = ndtri((np.cumsum(weight) - weight / 2) / weight.sum())
    return scores


def ranked(
    term: Rows, signal: Array, sharpness: Sharpness, w_points: int, x_scale: float = 1.0
) -> Parameters:
    """q(w) centred on the normal scores of `signal`: what w is expected to explain."""
    scores = normal_scores(term, signal)
    spread = np.average(signal**2, weights=term.weight)
    hyper = Hyper(
        log_noise=np.log(NOISE_FLOOR + sharpness.variance * spread),
        log_rbf_variance=0.0,
        log_linear_variance=np.log(_LINEAR_VARIANCE),
        log_x_scale=np.log(x_scale),
        log_w_scale=np.log(sharpness.w_scale),
        grid_centre=(scores.max() + scores.min()) / 2,
        log_slack=_log_slack(float(np.ptp(scores)) / sharpness.w_scale, w_points),
    )
    mean = np.sqrt(1 - sharpness.variance) * scores
    return Parameters(hyper, mean, np.full(len(mean), np.log(sharpness.variance)))


def all_noise(term: Rows) -> Parameters:
    """f = 0 and q(w) = p(w), at which the bound is the likelihood of a standard normal."""
    hyper = Hyper(0.0, _LOG_OF_NOTHING, _LOG_OF_NOTHING, 0.0, 0.0, 0.0, 0.0)
    return Parameters(hyper, np.zeros(len(term.y)), np.zeros(len(term.y)))


def interpolated(solution: Parameters, values: Array, new_values: Array) -> Parameters:
    """A marginal's solution for the rising `values`, carried over to `new_values`."""
    per_row = solution.mean, solution.log_variance
    return Parameters(solution.hyper, *(np.interp(new_values, values, each) for each in per_row))


def placed(solution: Optimum, term: Rows) -> Parameters:
    """The same f, with each of `term`'s rows at the w that most probably gave it."""
    hyper, mean, *_ = solution.parameters
    noise, rows = solution.byproducts.noise, np.arange(len(term.y))
    w, step = np.linspace(mean.min() - 0.1, mean.max() + 0.1, _PLACES, retstep=True)
    misfit = term.y[:, None] - mean_function(to_fit(solution), term.x, w)
    slopes = -np.gradient(misfit, step, axis=1)
    blur = noise + (slopes * step / 2) ** 2  # each w stands for the stretch around it
    best = np.argmin(misfit**2 / blur + np.log(blur) + w**2, axis=1)

    slope, bend = slopes[rows, best], np.gradient(slopes, step, axis=1)[rows, best]
    spread = noise + slope**2 + np.sqrt(noise) * np.abs(bend)  # the last, where f turns
    newton = (slope * misfit[rows, best] - noise * w[best]) / spread
    return Parameters(hyper, w[best] + np.clip(newton, -step, step), np.log(noise / spread))


def of_marginal(marginal: Fit) -> Parameters:
    arrays = marginal.arrays
    return Parameters(Hyper(*arrays["hyper"]), arrays["mean"], arrays["log_variance"])


def imitating(marginal: Fit, term: Rows) -> Parameters:
    """The effect's marginal as a conditional, with a length scale at which x barely shows."""
    solution = of_marginal(marginal)
    hyper, log_noise = solution.hyper, np.log(marginal.arrays["noise"])
    log_signal_to_noise = np.log(term.weight.sum()) + hyper.log_rbf_variance - log_noise
    hyper = hyper._replace(log_x_scale=max(log_signal_to_noise / 2, np.log(GENTLE_X_SCALE)))
    return interpolated(solution._replace(hyper=hyper), marginal.arrays["values"], term.y)


def regridded(solution: Parameters, old_points: int, w_points: int) -> Parameters:
    """The same solution on a finer grid in w, which reaches a step further at each end."""
    if w_points == old_points:
        return solution
    span = (least_spacing(old_points) + np.exp(solution.hyper.log_slack)) * (old_points + 1)
    return solution._replace(hyper=solution.hyper._replace(log_slack=_log_slack(span, w_points)))


def _log_slack(span: float, w_points: int) -> float:
    """For a grid that spans so many length scales, or as few as its least spacing allows."""
    return np.log(max(span / (w_points - 1) - least_spacing(w_points), _LEAST_SLACK))
