"""Raise one term's bound from one start, alone or in a batch of the same shape."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import jax
import numpy as np

from whichway.base.column import Array
from whichway.methods.gplvm.core.ascent import ascend, ascend_batch, unpack
from whichway.methods.gplvm.core.bound import Byproducts
from whichway.methods.gplvm.core.lbfgs import Basin, Stop
from whichway.methods.gplvm.core.model import Hyper, Parameters, Rows
from whichway.methods.runtime.compiled import call_compiled

# Rows are padded to one of a few sizes, since each size is compiled apart.
SMALLEST_SIZE = 320
_SIZES = (SMALLEST_SIZE, 512, 1024, *(base << k for k in range(20) for base in (1536, 2048)))
_SAME_OPTIMUM = 0.04  # the divergence between two q(w), in nats a row


class Shape(NamedTuple):
    rows: int
    x_points: int
    w_points: int
    covariate_features: int

    @property
    def lane_bytes(self) -> int:
        """Roughly what one optimisation needs. The factors fit XLA's own account for a CPU."""
        grid = self.x_points * self.w_points
        for_covariates = 2 * (self.covariate_features + grid) if self.covariate_features else 0
        each_row = 2 * self.x_points**2 + 20 * self.w_points + 400 + for_covariates
        return 8 * (self.rows * each_row + 4 * (grid + self.covariate_features) ** 2)


@dataclass(frozen=True, eq=False)
class Optimisation:
    """A request to the optimiser."""

    term: Rows
    start: Parameters
    w_points: int
    stop: Stop
    known: "Optimum | None" = None  # of the same term and grid

    @property
    def shape(self) -> Shape:
        rows = next(size for size in _SIZES if size >= len(self.term.y))
        return Shape(rows, len(self.term.knots), self.w_points, len(self.start.log_block_variance))


@dataclass(frozen=True, eq=False)
class Optimum:
    """Where an optimisation ended. `value` is -inf if even its start could not be evaluated."""

    term: Rows
    parameters: Parameters
    w_points: int
    value: float
    evaluations: int
    settled: bool
    byproducts: Byproducts


def optimise_alone(request: Optimisation) -> Optimum:
    end = call_compiled(ascend, _arguments(request), w_points=request.w_points)
    return _optimum(request, *end)


def optimise_together(requests: Sequence[Optimisation], lanes: int) -> list[Optimum]:
    """At most `lanes` requests of one shape. Spare lanes idle, so that few sizes are compiled."""
    arguments = [_arguments(request) for request in requests]
    term, start, stop = arguments[0]
    arguments += [(term, start, stop._replace(evaluations=0))] * (lanes - len(requests))
    stacked = jax.tree.map(lambda *leaves: np.stack(leaves), *arguments)
    ends = call_compiled(ascend_batch, stacked, w_points=requests[0].w_points)
    return [_optimum(each, *(end[at].copy() for end in ends)) for at, each in enumerate(requests)]


def _arguments(request: Optimisation) -> tuple[Rows, Array, Stop]:
    padding = np.zeros(request.shape.rows - len(request.term.y))
    x, y, weight = (np.concatenate([column, padding]) for column in request.term[:3])
    if given := request.term.covariates:
        given = given._replace(features=np.pad(given.features, [(0, 0), (0, len(padding))]))

    def packed(parameters: Parameters) -> Array:
        hyper, mean, log_variance, log_block_variance = parameters
        return np.concatenate([hyper, mean, padding, log_variance, padding, log_block_variance])

    start = packed(request.start)
    basin = Basin(-np.inf, start, np.zeros(len(start)))
    if known := request.known:
        basin = Basin(known.value, packed(known.parameters), packed(_closeness(known)))
    term = request.term._replace(x=x, y=y, weight=weight, covariates=given)
    return term, start, request.stop._replace(basin=basin)


def _closeness(optimum: Optimum) -> Parameters:
    """To second order, two q(w) diverge by Δμ² / 2s + (Δ log s)² / 4."""
    hyper, _, log_variance, blocks = optimum.parameters
    share = optimum.term.weight / optimum.term.weight.sum() / _SAME_OPTIMUM
    in_mean = share / 2 * np.exp(-log_variance)
    return Parameters(Hyper(*np.zeros(len(hyper))), in_mean, share / 4, np.zeros(len(blocks)))


def _optimum(request: Optimisation, position: Array, *numbers: np.ndarray) -> Optimum:
    hyper, mean, log_variance, log_block_variance = unpack(position, request.shape.rows)
    value, evaluations, settled, *byproducts = numbers
    rows = len(request.term.y)
    return Optimum(
        request.term,
        Parameters(hyper, mean[:rows], log_variance[:rows], log_block_variance),
        request.w_points,
        float(value),
        int(evaluations),
        bool(settled),
        Byproducts(*byproducts),
    )
