"""Raise one term's bound from one start."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whichway.base.column import Array
from whichway.methods.gplvm.core.ascent import ascend, unpack
from whichway.methods.gplvm.core.backend import NUMPY
from whichway.methods.gplvm.core.bound import Byproducts
from whichway.methods.gplvm.core.lbfgs import Basin, Stop
from whichway.methods.gplvm.core.model import Hyper, Parameters, Rows

_LARGE_ARRAY = 4_000_000  # numbers: just below the 32 MB up to which glibc adapts
_SAME_OPTIMUM = 0.04  # the divergence between two q(w), in nats a row


@dataclass(frozen=True, eq=False)
class Optimisation:
    """A request to the optimiser."""

    term: Rows
    start: Parameters
    w_points: int
    stop: Stop
    known: "Optimum | None" = None  # of the same term and grid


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


def optimise_in_numpy(request: Optimisation) -> Optimum:
    # Once it has freed so large an array, glibc reuses the memory of smaller ones. It would
    # otherwise ask the system for each anew, which takes a third of the time.
    np.empty(_LARGE_ARRAY)
    rows = len(request.term.y)
    with np.errstate(all="ignore"):  # the optimiser steps back from what is not finite
        end = ascend(*ascent_arguments(request, rows), w_points=request.w_points, backend=NUMPY)
    return optimum_at(end, request, rows)


def ascent_arguments(request: Optimisation, padded_rows: int) -> tuple[Rows, Array, Stop]:
    padding = np.zeros(padded_rows - len(request.term.y))
    x, y, weight = (np.concatenate([column, padding]) for column in request.term[:3])
    given = request.term.covariates
    if given is not None:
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


def optimum_at(end: Sequence[np.ndarray], request: Optimisation, padded_rows: int) -> Optimum:
    """From what `ascend` returns."""
    position, value, evaluations, settled, *byproducts = map(np.array, end)
    hyper, mean, log_variance, log_block_variance = unpack(position, padded_rows)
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
