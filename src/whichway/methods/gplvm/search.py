"""The search for one term's highest bound: which starts to try, and when to grow the grid.

A search is a generator. It yields each optimisation that it wants and is sent the optimum, so the
same search runs alone on a CPU or beside thousands of others on a GPU. Every choice is made by the
bound alone, and by the same rule in both directions.
"""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from whichway.base.column import Array
from whichway.methods.gplvm import spikes, starts
from whichway.methods.gplvm.core.lbfgs import Stop
from whichway.methods.gplvm.core.model import Parameters, Rows
from whichway.methods.gplvm.optimisation import Optimisation, Optimum
from whichway.methods.gplvm.settings import Settings
from whichway.methods.gplvm.smoother import fast_smooth, local_ranks, smooth
from whichway.methods.gplvm.term_data import (
    SPIKE_POINTS,
    conditional_rows,
    marginal_rows,
    rows_by_effect,
    sampled,
    with_knots,
)
from whichway.methods.terms import Fit

Result = TypeVar("Result")
Steps = Generator[Optimisation, Optimum, Result]
Search = Steps[Optimum]

# The grids, as (points in x, points in w). They are few, since a GPU compiles each apart, and
# hold at most about 300 points, since the cost of a gradient grows with the cube of that.
_MARGINAL_GRID, _CONDITIONAL_GRID = (1, 24), (10, 7)
_FINER_IN_X = {(10, 7): (20, 7), (20, 7): (36, 7), (10, 13): (20, 13)}
_FINER_IN_W = {(1, 24): (1, 48), (10, 7): (10, 13), (10, 13): (10, 24), (20, 7): (20, 13)}
USUAL_GRIDS = ((10, 7), (10, 13), (20, 7))  # those that a conditional is likeliest to need
_FAST_GRID = (96, 3)  # for a mechanism with dozens of turns
_FLAT_X_POINTS = 4  # for a conditional that hardly depends on x
_FINE_SPIKE_POINTS = 128
# Stairs lose a few nats on any grid, so theirs grows only at this many times `grid_loss`.
_COARSE_STAIRS = 8

_LEG = 240  # evaluations in one call; a batch waits for its slowest member no longer than this
_ONCE = Stop(1, 0.0, -np.inf)
_TYPICAL_ROWS = 1500
_MERGED_ROWS = 320  # on which a marginal's starts are raced
_SAMPLE_ROWS = 1536  # likewise for a conditional, if it has more than this:
MOST_ROWS_IN_RACE = 2 * _SAMPLE_ROWS
# The next four are in nats, and grow with the rows as the settings do.
_WORTH_WINNING = 0.3  # a later start is dropped unless it is on course to win by this
_RUGGED = 5.0  # a finer grid that gains this much may hold other optima
_NEAR_MARGINAL, _FAR_BELOW_MARGINAL = 10.0, 100.0
_OUT_OF_REACH = 0.2  # nats a row below a spiky marginal, from which finer grids only imitate it
_HOPELESS = 1.0  # nats a row below that again: far more than all rows can gain on a sample
_NARROW_VARIANCE = 0.01  # rows with a narrower q(w) cannot pass each other, so starts matter


def resume(search: Steps[Result], optimum: Optimum | None) -> Optimisation | Result:
    """The search's next request, or its result."""
    try:
        return next(search) if optimum is None else search.send(optimum)
    except StopIteration as end:
        return end.value


def search_marginal(column: Array, settings: Settings) -> Search:
    """Race the starts on merged rows, then finish the winner on all of them."""
    column = np.sort(column)  # pairs share a marginal, so its sums must not follow their order
    optimiser = Optimiser(settings, len(column))
    merged, w_points = marginal_rows(column, _MERGED_ROWS), _MARGINAL_GRID[1]

    def start(sharpness: starts.Sharpness, w_points: int) -> Parameters:
        return starts.ranked(merged, merged.y, sharpness, w_points)

    best = yield from optimiser.optimise(merged, start(starts.SHARP, w_points), w_points)
    best = yield from optimiser.challenge(best, start(starts.SPIKY, w_points))
    best = yield from optimiser.refine(best)
    if best.w_points > w_points:
        best = yield from optimiser.challenge(best, start(starts.SPIKY, best.w_points))
    term = marginal_rows(column)
    if len(term.y) > len(merged.y):
        lifted = starts.interpolated(best.parameters, merged.y, term.y)
        best = yield from optimiser.optimise(term, lifted, best.w_points)
        best = yield from optimiser.refine(best)
    standard_normal = -0.5 * len(column) * np.log(2 * np.pi * np.e)
    if best.value < standard_normal - settings.tolerance:
        best = yield from optimiser.challenge(best, starts.all_noise(term))
    if spikes.may_gain(term):
        best = yield from _try_spikes(term, best, optimiser)
    return best


def _try_spikes(term: Rows, best: Optimum, optimiser: "Optimiser") -> Search:
    stairs = yield from optimiser.optimise(term, spikes.staircase(term), SPIKE_POINTS, best)
    if stairs.value < best.value:  # a few refused steps can pass for a lost race
        stairs = yield from optimiser.optimise(term, stairs.parameters, SPIKE_POINTS, best)
    if stairs.value <= best.value:
        return best
    if stairs.byproducts.w_loss < _COARSE_STAIRS * optimiser.settings.grid_loss:
        return stairs
    start = starts.regridded(spikes.loosened(stairs.parameters), SPIKE_POINTS, _FINE_SPIKE_POINTS)
    return _higher(stairs, (yield from optimiser.optimise(term, start, _FINE_SPIKE_POINTS)))


def search_conditional(cause: Array, effect: Array, marginal: Fit, settings: Settings) -> Search:
    is_tied = spikes.may_gain(marginal_rows(effect))
    floor = marginal.value / len(effect) - _OUT_OF_REACH if is_tied else -np.inf
    optimiser = Optimiser(settings, len(effect), floor)
    best = yield from search_cause(cause, effect, optimiser)
    # A conditional can imitate its effect's marginal. If it were not given that start, the
    # better optimum of one term would be read as evidence.
    if not optimiser.is_near(best.value, marginal.value):
        return best
    w_points = int(marginal.arrays["w_points"])
    is_far_below = best.value < marginal.value - optimiser.scaled(_FAR_BELOW_MARGINAL)
    if w_points >= SPIKE_POINTS or (is_far_below and is_tied):
        # Spikes cannot shift with x, and any further step would be one that the marginal lacks.
        copy = Optimisation(
            rows_by_effect(cause, effect), starts.of_marginal(marginal), w_points, _ONCE
        )
        return _higher(best, replace((yield copy), settled=marginal.converged))
    flat = with_knots(best.term, _FLAT_X_POINTS)
    start = starts.imitating(marginal, flat)
    return _higher(best, (yield from optimiser.optimise(flat, start, w_points, best)))


def search_cause(cause: Array, effect: Array, optimiser: "Optimiser") -> Search:
    """With many rows, race the starts and choose the grid on a sample. Finish on all of them."""
    term = conditional_rows(cause, effect, _CONDITIONAL_GRID[0])
    if len(term.y) <= MOST_ROWS_IN_RACE:
        return (yield from _race(term, optimiser))
    sample = conditional_rows(*sampled(term, smooth(term).residuals, _SAMPLE_ROWS), len(term.knots))
    trial = yield from _race(sample, replace(optimiser, rows=_SAMPLE_ROWS))
    if trial.value < (optimiser.floor - _HOPELESS) * _SAMPLE_ROWS:
        return replace(trial, value=-np.inf)  # the marginal's spikes will win
    term = term._replace(knots=trial.term.knots)
    best = yield from optimiser.optimise(term, starts.placed(trial, term), trial.w_points)
    return (yield from optimiser.refine(best))


def _race(term: Rows, optimiser: "Optimiser") -> Search:
    """From the starts in which the cause explains something."""
    w_points = _CONDITIONAL_GRID[1]
    residuals, x_scale, _ = smooth(term)
    reordered = np.sort(residuals)[np.argsort(np.argsort(local_ranks(term, residuals)))]

    additive = starts.ranked(term, residuals, starts.BROAD, w_points, x_scale)
    best = yield from optimiser.optimise(term, additive, w_points)
    monotone = starts.ranked(term, reordered, starts.SHARP, w_points, x_scale)
    best = yield from optimiser.challenge(best, monotone)
    is_narrow = np.median(best.parameters.log_variance) < np.log(_NARROW_VARIANCE)
    if is_narrow or optimiser.finer_grid(best):
        by_effect = starts.ranked(term, term.y, starts.SHARP, w_points, starts.GENTLE_X_SCALE)
        best = yield from optimiser.challenge(best, by_effect)

    coarse = best
    best = yield from optimiser.refine(coarse)
    if best.value > coarse.value + optimiser.scaled(_RUGGED):
        x_scale = min(x_scale, np.exp(best.parameters.hyper.log_x_scale))
        afresh = starts.ranked(term, reordered, starts.SHARP, best.w_points, x_scale)
        best = yield from optimiser.challenge(best, afresh)
        best = yield from optimiser.refine(best)
    return (yield from _follow_fast_turns(best, optimiser))


def _follow_fast_turns(best: Optimum, optimiser: "Optimiser") -> Search:
    """A coarse grid takes fast turns for noise, and so never grows. A regression finds them."""
    x_points, w_points = _FAST_GRID
    term = with_knots(best.term, x_points)
    residuals, x_scale, bound = fast_smooth(term)
    if bound < best.value + optimiser.scaled(_RUGGED):
        return best
    start = starts.ranked(term, residuals, starts.BROAD, w_points, x_scale)
    return _higher(best, (yield from optimiser.optimise(term, start, w_points)))


@dataclass(frozen=True)
class Optimiser:
    settings: Settings
    rows: int
    floor: float = -np.inf  # in nats a row; below it, a grid is not refined in w

    def scaled(self, nats: float) -> float:
        return nats * max(1.0, self.rows / _TYPICAL_ROWS)

    def is_near(self, conditional: float, marginal: float) -> bool:
        return conditional < marginal + self.scaled(_NEAR_MARGINAL)

    def optimise(
        self, term: Rows, start: Parameters, w_points: int, rival: Optimum | None = None
    ) -> Search:
        known = rival if rival and rival.term is term and rival.w_points == w_points else None
        tolerance = self.scaled(self.settings.tolerance)
        to_beat = rival.value + self.scaled(_WORTH_WINNING) if rival else -np.inf
        for left in range(self.settings.max_evaluations, 0, -_LEG):
            stop = Stop(min(left, _LEG), tolerance, to_beat)
            optimum = yield Optimisation(term, start, w_points, stop, known)
            if optimum.settled:
                break
            start = optimum.parameters
        return optimum

    def challenge(self, best: Optimum, start: Parameters) -> Search:
        """The better of `best` and another start on the same grid."""
        return _higher(best, (yield from self.optimise(best.term, start, best.w_points, best)))

    def refine(self, best: Optimum) -> Search:
        """Grow the grid for as long as its coarseness costs, and growing gains."""
        while grid := self.finer_grid(best):
            x_points, w_points = grid
            start = starts.regridded(best.parameters, best.w_points, w_points)
            finer = yield from self.optimise(with_knots(best.term, x_points), start, w_points)
            if finer.value < best.value + self.scaled(self.settings.tolerance):
                break
            best = finer
        return best

    def finer_grid(self, optimum: Optimum) -> tuple[int, int] | None:
        """The next grid along the axis that loses more, if it loses enough and has one."""
        grid = len(optimum.term.knots), optimum.w_points
        x_loss, w_loss = optimum.byproducts.x_loss, optimum.byproducts.w_loss
        if optimum.value < self.floor * self.rows:
            w_loss = 0.0
        axes = sorted([(x_loss, _FINER_IN_X), (w_loss, _FINER_IN_W)], key=lambda axis: -axis[0])
        limit = self.scaled(self.settings.grid_loss)
        return next((finer[grid] for loss, finer in axes if loss > limit and grid in finer), None)


def _higher(first: Optimum, second: Optimum) -> Optimum:
    return second if second.value > first.value else first
