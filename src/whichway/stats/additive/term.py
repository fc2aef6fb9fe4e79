"""One column given its parents, under the best of the models that suit its kind."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whichway.base.column import Array, Column
from whichway.base.pair import MIN_ROWS
from whichway.base.ties import spread
from whichway.stats.additive.basis import Basis
from whichway.stats.additive.discriminant import MANY_LABELS, Discriminant
from whichway.stats.additive.extensions import (
    BLOCK_COST,
    extended,
    high_frequency_terms,
    products,
)
from whichway.stats.additive.noise import noise_gain, shape_gain
from whichway.stats.additive.probit import Probit
from whichway.stats.additive.ridge import Design, design_of
from whichway.stats.additive.scales import LearntScale, RecordedScale

_HEAVY_TIE = 0.1  # a value with this share of the rows is a level, and no longer a rounded number
FEW_LEVELS = 12  # with up to this many values, a column has no density on its recorded scale
_RARE = 5  # rows; a rarer category is not modelled apart from the rest
_RECORDED_MARGIN = 0.05  # nats a row: a recorded scale further behind gets no more features
_MISFIT = 2.0  # nats that the residuals' shape and spread gain before a column is tried in parts
_MAX_CODES = 8  # whole numbers with more levels are counts or scales, and not codes
_HEAP = 1.5  # an end with this many times its neighbour's rows may hold extra zeros
_RARE_SHARE = 0.2  # an outcome that is rarer has too few events to pay for curves

Model = RecordedScale | LearntScale | Probit


class TermFit(NamedTuple):
    gain: float  # in nats, over the column alone
    residuals: Array  # [R, N]; R is 1 except for a column that is fitted in parts


class Part(NamedTuple):
    """One factor of a column's likelihood."""

    rows: np.ndarray | None  # None for all
    models: list[Model]  # the best of them counts


class Target:
    """A column without missing cells, made ready to be fitted on many sets of parents.

    A nominal column is a chain of yes-or-no questions: the first category or another, then among
    the other rows the second or another, and so on. Where a column of numbers fits badly as a
    whole, it is tried in parts too: as categories in codes, or as a hurdle with extra zeros.
    """

    def __init__(self, column: Column) -> None:
        values = column.values
        levels, counts = np.unique(values, return_counts=True)
        self.rows = len(values)
        self.parts: list[Part] = []
        self._hurdle_at: float | None = None  # the value that may hold extra zeros
        self._codes: Array | None = None  # the levels, commonest first, if they may be codes
        many = column.kind == "nominal" and len(levels) > MANY_LABELS
        self.discriminant = Discriminant(values) if many else None
        if len(levels) < 2 or many:
            return
        # Not the user's seed: this noise only breaks ties, and the graph should not vary with it.
        untied = spread(values, 0)
        uniform = _place_within_level(values, untied)
        self._values = values, untied, uniform
        if column.kind == "nominal":
            self.parts = _questions(values, levels, uniform)
            return
        self.parts = [Part(None, _models(values, untied, uniform))]
        end, neighbour = (0, 1) if counts[0] >= counts[-1] else (-1, -2)
        heaped = counts[end] > max(_HEAVY_TIE * self.rows, _HEAP * counts[neighbour])
        if heaped and len(levels) > _RARE and self.rows - counts[end] >= MIN_ROWS:
            self._hurdle_at = levels[end]
        elif column.kind == "continuous" and 2 < len(levels) <= _MAX_CODES:
            self._codes = levels[np.argsort(-counts, kind="stable")]

    @cached_property
    def _other_parts(self) -> list[Part]:
        """The column as codes or as a hurdle, which most never need."""
        values, untied, uniform = self._values
        if self._codes is not None:
            return _questions(values, self._codes, uniform)
        rest = np.flatnonzero(values != self._hurdle_at)
        hurdle = Part(None, [Probit(1.0 * (values != self._hurdle_at), uniform)])
        return [hurdle, Part(rest, _models(values[rest], untied[rest], uniform[rest]))]

    def fit(
        self, parents: Sequence[Basis], gram: Array | None = None, *, as_codes: bool = True
    ) -> TermFit:
        """`gram` is that of the parents' features, if the caller has it at hand. A caller that
        fits a table of probabilities too can spare the trial `as_codes`."""
        if self.discriminant:
            return TermFit(*self.discriminant.fit(parents))
        fit, misfit = self._fit_parts(self.parts, parents, gram)
        has_other_parts = self._hurdle_at is not None or (as_codes and self._codes is not None)
        if has_other_parts and misfit > _MISFIT:
            other, _ = self._fit_parts(self._other_parts, parents, gram)
            return max(fit, other, key=lambda each: each.gain)
        return fit

    def _fit_parts(
        self, parts: list[Part], parents: Sequence[Basis], gram: Array | None
    ) -> tuple[TermFit, float]:
        """The fit, and how much of its gain came from the residuals' shape and spread."""
        gain, misfit, residuals = 0.0, 0.0, np.zeros((max(len(parts), 1), self.rows))
        for at, (rows, models) in enumerate(parts):
            where = slice(None) if rows is None else rows
            if not parents:
                residuals[at, where] = models[0].scores
                continue
            bases = parents if rows is None else [each.take(rows) for each in parents]
            design = design_of(bases, gram if rows is None else None)
            of_mean, of_noise, residuals[at, where] = _best_fit(models, design, bases)
            gain, misfit = gain + of_mean + of_noise, misfit + of_noise
        return TermFit(float(gain), residuals), misfit


def _models(values: Array, untied: Array, uniform: Array) -> list[Model]:
    _, counts = np.unique(values, return_counts=True)
    tied = counts.max() > max(_HEAVY_TIE * len(values), _RARE) or len(counts) <= _RARE
    models: list[Model] = [Probit(values, uniform) if tied else LearntScale(untied)]
    if len(counts) > FEW_LEVELS:
        models.append(RecordedScale(untied))
    return models


def _questions(values: Array, levels: Array, uniform: Array) -> list[Part]:
    parts = [Part(None, [Probit(1.0 * (values != levels[0]), uniform)])]
    for at in range(1, len(levels) - 1):
        rows = np.flatnonzero(np.isin(values, levels[at:]))
        later = values[rows] != levels[at]
        if min(later.sum(), (~later).sum()) >= _RARE:
            parts.append(Part(rows, [Probit(1.0 * later, uniform[rows])]))
    return parts


def _best_fit(
    models: list[Model], design: Design, bases: Sequence[Basis]
) -> tuple[float, float, Array]:
    """The gains of the mean and of the noise, and the residuals."""
    smooth = np.concatenate([each.smooth for each in bases])
    if isinstance(models[0], Probit) and models[0].two_valued:  # its noise has no shape or spread
        fit = _fit_mean(models[0], design, bases)
        gain, residuals = _with_extensions(models[0], fit, design, bases, smooth)
        return gain, 0.0, residuals
    plain = [_fit_mean(model, design, bases) for model in models]
    shapes = [shape_gain(residuals) for _, residuals in plain]
    best = max(gain + shape for (gain, _), shape in zip(plain, shapes, strict=True))
    fits = []
    for model, (gain, residuals), shape in zip(models, plain, shapes, strict=True):
        margin = 0.0
        if isinstance(model, RecordedScale):
            # A learnt scale mimics a spread or a product, so the recorded one may yet overtake it.
            margin = _RECORDED_MARGIN * len(residuals)
        if gain + shape < best - margin:
            continue
        joint, rest = _with_extensions(model, (gain, residuals), design, bases, smooth)
        fits.append((joint, *noise_gain(rest, smooth, shape_gain(rest) if joint > gain else shape)))
    return max(fits, key=lambda fit: fit[0] + fit[1])


def _with_extensions(
    model: Model, fit: tuple[float, Array], design: Design, bases: Sequence[Basis], smooth: Array
) -> tuple[float, Array]:
    """The fit with the products and high frequencies that its residuals ask for, if they pay."""
    gain, residuals = fit
    if blocks := [*products(residuals, smooth), *high_frequency_terms(residuals, bases)]:
        joint, rest = model.fit(extended(design, blocks))
        if (joint := joint - BLOCK_COST * len(blocks)) > gain:
            return joint, rest
    return fit


def _fit_mean(model: Model, design: Design, bases: Sequence[Basis]) -> tuple[float, Array]:
    """A rare outcome is also tried on straight lines in its parents' normal scores."""
    fit = model.fit(design)
    curved = [each.lines and len(each.prior) > _RARE for each in bases]
    if not (isinstance(model, Probit) and model.minority < _RARE_SHARE and any(curved)):
        return fit
    straight = [each.straight if bent else each for each, bent in zip(bases, curved, strict=True)]
    return max(fit, model.fit(design_of(straight)), key=lambda each: each[0])


def _place_within_level(values: Array, untied: Array) -> Array:
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    rank = np.argsort(np.argsort(untied, kind="stable"))
    return (rank - (np.cumsum(counts) - counts)[level] + 0.5) / counts[level]
