"""What the learners see of one direction: the cause's distribution, and the effect's given it.

No statistic depends on the order of the rows, on the units or on chance. Arrays have the shape
(pairs, rows), or (pairs, scales, rows).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from whichway.base.column import Array
from whichway.methods.instant import shapes
from whichway.methods.instant.margin import LINEAR, LOG, NORMAL, Margins, margins_of
from whichway.methods.instant.shapes import (
    DEGREE,
    TINY,
    at_quantiles,
    mean_square,
    pick,
    scaled,
    side_by_side,
)
from whichway.methods.instant.smoother import LocationScale, location_scale

_GOLDEN = (np.sqrt(5) - 1) / 2  # its multiples fill (0, 1) more evenly than any other number's
_CURVE_AT = np.array([0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99])
_SMOOTH = 1 / np.arange(1, DEGREE + 1) ** 1.5  # weights that favour low degrees, as a kernel does
_BINS = 13  # half a standard deviation wide, as in CDCI and CDS


def both_directions(x: Array, y: Array) -> Array:
    """The statistics of x -> y and of y -> x, of shape (pairs, 2, statistics)."""
    margins = margins_of(np.stack([x, y], axis=1).reshape(2 * len(x), -1))
    return _direction(margins, margins.take(np.arange(2 * len(x)) ^ 1)).reshape(len(x), 2, -1)


def _direction(cause: Margins, effect: Margins) -> Array:
    pairs, rows = cause.ranks.shape
    # The cause is turned so that the effect rises with it, and the rows go by rising cause.
    products = pick(cause.values, cause.ranks) * pick(effect.values, effect.ranks)
    side = np.where(products.mean(axis=1, keepdims=True) > -1e-6, 1, -1)
    signed, level = np.divmod(np.sort(side * cause.ranks * rows + effect.ranks), rows)
    at, untied = np.abs(signed), _untied(level)
    averaged = cause.averaged[np.arange(pairs)[:, None], at]
    causes = side[:, None] * scaled(averaged[..., :4].swapaxes(1, 2).copy())
    basis = averaged[..., 4:] * side[:, None] ** np.arange(1, DEGREE + 1)
    effects = pick(effect.scales, untied[:, None])
    fit = location_scale(causes[:, LINEAR], 0.5 + basis[..., 0] / np.sqrt(12), effects)
    return side_by_side(
        cause.statistics,
        side,
        _copula(basis, shapes.of_ranks(rows).legendre.take(untied, axis=0)),
        _curves(fit),
        _simple_fits(causes, effects, fit),
        _noise(causes[:, LINEAR], basis, effects, shapes.entropy(effect.scales), fit),
        _clusters(at, level, fit.residual[:, NORMAL]),
        _binned(side * pick(cause.values, at), pick(effect.values, level)),
    )


def _untied(level: NDArray[np.intp]) -> NDArray[np.intp]:
    """Ranks in which each level's rows, as they come, fill its interval evenly.

    So a row's place in the interval is unrelated to its cause, as it is on average over all orders.
    """
    rows = np.arange(level.shape[1])
    ordered, by_level = np.divmod(np.sort(level * len(rows) + rows), len(rows))
    ranks = np.empty_like(level)
    np.put_along_axis(ranks, pick(by_level, np.argsort(ordered + rows * _GOLDEN % 1)), rows, axis=1)
    return ranks


def _copula(basis: Array, effect_basis: Array) -> Array:
    """Correlations between polynomials of the two ranks, which no change of scale moves."""
    rows = basis.shape[1]
    moments = basis.swapaxes(1, 2) @ effect_basis / rows
    wiggles = np.log(rows * np.mean(moments[:, 3:, :2] ** 2, axis=(1, 2)) + 0.1)
    return side_by_side(moments[:, 0, :4], moments[:, 1, 1:4], moments[:, 2, 2:4], wiggles)


def _curves(fit: LocationScale) -> Array:
    """The course of the mean and of the spread."""
    kept = [LINEAR, NORMAL]
    rises = np.diff(at_quantiles(fit.mean[:, NORMAL], np.linspace(0.02, 0.98, 13)))
    spread = fit.log_spread - fit.log_spread.mean(axis=2, keepdims=True)
    return side_by_side(
        at_quantiles(scaled(fit.mean[:, kept]), _CURVE_AT),
        np.abs(rises.sum(axis=1)) / (np.abs(rises).sum(axis=1) + TINY),
        at_quantiles(spread, _CURVE_AT[[0, 1, 3, 5, 6]])[:, kept],
        np.log(np.sqrt(mean_square(spread)) + 0.02),
        np.log(fit.mean_freedom[:, kept] + 0.2),
        np.log(fit.spread_freedom[:, kept] + 0.2),
    )


def _simple_fits(causes: Array, effects: Array, fit: LocationScale) -> Array:
    """How many nats a line or a parabola loses to the smooth curve, on each pair of scales."""
    rows, kept = causes.shape[2], [LINEAR, LOG, NORMAL]
    lines, targets = causes[:, kept], effects[:, kept].swapaxes(1, 2)
    squares = lines**2
    bends = scaled(squares - lines * np.mean(squares * lines, axis=2, keepdims=True))
    by_line, by_bend = ((each @ targets / rows) ** 2 for each in (lines, bends))
    left = np.maximum(np.stack([1 - by_line, 1 - by_line - by_bend], axis=1), 0)
    smooth = np.log(mean_square(fit.residual) + 1e-6)
    lost = rows / 2 * (np.log(left + 1e-6) - smooth[:, None, None, kept])
    return side_by_side(
        np.arcsinh(lost),
        np.arcsinh(lost[:, :, 0] - lost[:, :, 2]),  # a line in the cause, or in its normal score?
        smooth,
        (smooth / 2 - np.log(np.ptp(effects, axis=2)))[:, [LINEAR, LOG]],  # as in RECI
        np.arcsinh(rows * by_line[:, 2, 2] / 10),
    )


def _noise(cause: Array, basis: Array, effects: Array, entropy: Array, fit: LocationScale) -> Array:
    """The shape of the noise, and how much it still depends on the cause, under nine models.

    These are additive noise and scaled noise on each of the effect's four scales, and a line.
    """
    pairs, rows = cause.shape
    linear = effects[:, LINEAR]
    off_line = linear - np.mean(linear * cause, axis=1, keepdims=True) * cause
    noises = np.hstack([fit.residual, fit.residual * np.exp(-fit.log_spread), off_line[:, None]])
    log_sizes = np.log(mean_square(noises) + TINY) / 2
    log_sizes[:, 4:8] += fit.log_spread.mean(axis=2)
    order = shapes.rising_order(noises)
    noises = scaled(pick(noises, order))
    by_noise = basis.reshape(-1, DEGREE).take(order + rows * np.arange(pairs)[:, None, None], 0)
    # (pairs, models, degrees of the noise, degrees of the cause). If independent, each is N(0, 1).
    moments = shapes.of_ranks(rows).legendre.T @ by_noise / np.sqrt(rows)
    squares, expected = moments**2, mean_square(basis.swapaxes(1, 2))[:, None]
    by_degree = squares @ _SMOOTH / (expected @ _SMOOTH)[..., None]
    smooth = np.log(by_degree @ _SMOOTH / _SMOOTH.sum() + 0.01)
    rough = np.log(squares.mean(axis=(2, 3)) / expected.mean(axis=2) + 0.01)
    # The information that a model finds between the columns: the better model finds more.
    left = shapes.entropy(noises)
    found = entropy[:, np.arange(9) % 4] - left - log_sizes
    additive, main = [LINEAR, LOG, NORMAL], [LINEAR, NORMAL, 4 + LINEAR, 4 + LOG, 4 + NORMAL]
    return side_by_side(
        *(smooth, smooth.min(axis=1), rough, rough.min(axis=1), found, found.max(axis=1)),
        shapes.non_normality(noises),
        left[:, main],
        shapes.l_moment_ratios(noises)[:, main, :2],
        np.log(by_degree[:, additive, 1:4] + 0.1),
        np.arcsinh(moments[:, additive, 1:3, :2]),
    )


def _clusters(cause: NDArray[np.intp], effect: NDArray[np.intp], residual: Array) -> Array:
    """What rows with one value of the cause have in common, as the rows of one place or firm do."""
    pairs, rows = cause.shape
    group = (cause + rows * np.arange(pairs)[:, None]).ravel()
    sizes, sums = (
        np.bincount(group, each, pairs * rows) for each in (None, scaled(residual).ravel())
    )
    between = (sums**2 / np.maximum(sizes, 1) * (sizes > 1)).reshape(pairs, rows).sum(axis=1)
    groups = (sizes > 1).reshape(pairs, rows).sum(axis=1)
    tied = np.diff(cause) == 0
    repeated = np.sum(tied & (np.diff(effect) == 0), axis=1) / (tied.sum(axis=1) + 2)
    return side_by_side(np.log((between + 3) / (groups + 3)), np.sqrt(repeated))


def _binned(cause: Array, effect: Array) -> Array:
    """How the effect's histogram differs between bins of the cause, after CDCI and CDS."""
    pairs, rows = cause.shape
    bins = (_bins(cause) + _BINS * np.arange(pairs)[:, None]).ravel()
    sizes = np.bincount(bins, minlength=pairs * _BINS)

    def bin_mean(values: NDArray[Any]) -> Array:
        return np.bincount(bins, values)[bins] / sizes[bins]

    centred = effect.ravel() - bin_mean(effect.ravel())
    found = []
    for values in (centred, centred / np.sqrt(bin_mean(centred**2) + TINY)):
        counts = np.bincount(bins * _BINS + _bins(values), minlength=sizes.size * _BINS)
        counts = counts.reshape(pairs, _BINS, _BINS)
        within = counts.sum(axis=2, keepdims=True)
        alike = within * counts.sum(axis=1, keepdims=True) / rows
        hellinger = np.sqrt(
            within[..., 0] * np.sum((np.sqrt(counts) - np.sqrt(alike)) ** 2, axis=2)
        )
        found.append(np.log(hellinger.sum(axis=1) / rows + 0.01))
    return side_by_side(*found)


def _bins(values: Array) -> NDArray[np.intp]:
    # The small shift keeps whole numbers off the edges, where rounding error would place them.
    return np.clip(2 * values + (_BINS / 2 + 1e-4), 0, _BINS - 1).astype(np.intp)
