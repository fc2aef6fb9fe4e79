"""Spikes on tied values.

If f is flat at a tied value over a stretch of w, the density has a spike there, as narrow as the
noise floor. Each row on it gains about 6 nats, less the log of its value's share. A search that
starts from a smooth f never finds such a staircase, so it is given one.
"""

import numpy as np

from whichway.base.column import Array
from whichway.methods.gplvm.core.model import Hyper, Parameters, Rows, least_spacing
from whichway.methods.gplvm.starts import normal_scores
from whichway.methods.gplvm.term_data import SPIKE_POINTS

_NARROWEST_TREAD = 0.1  # in w: about the shortest length scale at which the grid spans the rows
# With fewer rows on a value, or on all the treads together, the stairs cost more than they gain.
_FEWEST_ON_A_TREAD, _FEWEST_ON_TREADS = 3, 100
_DEVIATION = 0.1  # of q(w) at the start, as a share of its tread, which is held between
_TREADS = (0.1, 1.0)
_SLACK = 0.05
_SPARE_POINTS = 2  # at each end of the grid
_NOISE = 1e-4  # more blurs the stairs, and less leaves the rows between them no room to settle
_LEAST_VARIANCE = 0.02  # of the stairs about their line
_LOOSENING = 30.0  # on the variance of a narrow q(w), up to
_LOOSE_LOG_VARIANCE = -6.0


def may_gain(term: Rows) -> bool:
    """Whether a marginal has enough rows on values that the grid can give a spike."""
    on_tread = (term.weight >= _FEWEST_ON_A_TREAD) & (_treads(term) > _NARROWEST_TREAD)
    return bool(term.weight @ on_tread >= _FEWEST_ON_TREADS)


def staircase(term: Rows) -> Parameters:
    """A marginal with each value in the middle of its tread."""
    mean = normal_scores(term, term.y)
    deviation = _DEVIATION * np.clip(_treads(term), *_TREADS)
    low, high = np.min(mean - 3 * deviation), np.max(mean + 3 * deviation)
    steps = SPIKE_POINTS - 1 - 2 * _SPARE_POINTS
    span = (least_spacing(SPIKE_POINTS) + _SLACK) * steps
    slope = (term.weight @ (mean * term.y)) / (term.weight @ mean**2)
    hyper = Hyper(
        log_noise=np.log(_NOISE),
        log_rbf_variance=np.log(np.mean((term.y - slope * mean) ** 2) + _LEAST_VARIANCE),
        log_linear_variance=0.0,
        log_x_scale=0.0,
        log_w_scale=np.log((high - low) / span),
        grid_centre=(low + high) / 2,
        log_slack=np.log(_SLACK),
    )
    return Parameters(hyper, mean, 2 * np.log(deviation))


def loosened(stairs: Parameters) -> Parameters:
    """With the start's noise again and a wider q(w), so that rows can move to other treads."""
    wider = np.minimum(stairs.log_variance + np.log(_LOOSENING), _LOOSE_LOG_VARIANCE)
    hyper = stairs.hyper._replace(log_noise=np.log(_NOISE))
    return Parameters(hyper, stairs.mean, np.maximum(wider, stairs.log_variance))


def _treads(term: Rows) -> Array:
    """The length of the stretch of w whose prior mass is each value's share of the rows."""
    density = np.exp(-0.5 * normal_scores(term, term.y) ** 2) / np.sqrt(2 * np.pi)
    return term.weight / term.weight.sum() / density
