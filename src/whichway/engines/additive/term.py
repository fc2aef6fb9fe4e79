"""One column given its parents, under the best of the models that suit its kind."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from whichway.data.column import Array, Column
from whichway.data.ties import spread
from whichway.engines.additive.basis import SMOOTH, Basis
from whichway.engines.additive.noise import noise_gain, shape_gain
from whichway.engines.additive.probit import Probit
from whichway.engines.additive.ridge import Design, design_of
from whichway.engines.additive.scales import LearntScale, RecordedScale

_HEAVY_TIE = 0.1  # a value with this share of the rows is a level, and no longer a rounded number
_FEW_LEVELS = 12  # with up to this many values, a column has no density on its recorded scale
_RARE = 5  # rows; a rarer category is not modelled apart from the rest
_PRODUCT_COST = 3.0  # nats for each pair of parents that interact
_MAX_PRODUCTS = 3
_OUT_OF_REACH = 0.03  # nats a row: a model this far behind is not given products or a spread
_PRODUCT_PRIOR = np.outer(*[1 / np.arange(1, SMOOTH + 1) ** 2] * 2).ravel()

Model = RecordedScale | LearntScale | Probit


class TermFit(NamedTuple):
    gain: float  # in nats, over the column alone
    residuals: Array  # [R, N]; R is 1 except for a nominal target


class Target:
    """A column without missing cells, made ready to be fitted on many sets of parents.

    A nominal column is a chain of yes-or-no questions: the first category or another, then among
    the other rows the second or another, and so on.
    """

    def __init__(self, column: Column) -> None:
        values = column.values
        # Not the user's seed: this noise only breaks ties, and the graph should not vary with it.
        levels, counts = np.unique(values, return_counts=True)
        self.rows = len(values)
        self.parts: list[tuple[np.ndarray | None, list[Model]]] = []
        if len(levels) < 2:
            return
        untied = spread(values, 0)
        uniform = _place_within_level(values, untied)
        if column.kind == "nominal":
            for level in levels[:-1]:
                rows = np.flatnonzero(values >= level)
                chosen = values[rows] > level
                if level == levels[0] or min(chosen.sum(), (~chosen).sum()) >= _RARE:
                    self.parts.append((rows, [Probit(chosen.astype(float), uniform[rows])]))
            return
        tied = counts.max() > max(_HEAVY_TIE * len(values), _RARE) or len(levels) <= _RARE
        models: list[Model] = [Probit(values, uniform) if tied else LearntScale(untied)]
        if len(levels) > _FEW_LEVELS:
            models.append(RecordedScale(untied))
        self.parts.append((None, models))

    def fit(self, parents: Sequence[Basis], gram: Array | None = None) -> TermFit:
        """`gram` is that of the parents' features, if the caller has it at hand."""
        gain, residuals = 0.0, np.zeros((max(len(self.parts), 1), self.rows))
        for at, (rows, models) in enumerate(self.parts):
            where = slice(None) if rows is None else rows
            if not parents:
                residuals[at, where] = models[0].scores
                continue
            bases = parents if rows is None else [each.take(rows) for each in parents]
            design = design_of(bases, gram if rows is None else None)
            smooth = np.concatenate([each.smooth for each in bases])
            part, residuals[at, where] = _best_fit(models, design, smooth)
            gain += part
        return TermFit(float(gain), residuals)


def _best_fit(models: list[Model], design: Design, smooth: Array) -> tuple[float, Array]:
    plain = [model.fit(design) for model in models]
    shaped = [gain + shape_gain(residuals) for gain, residuals in plain]
    reach = max(shaped) - _OUT_OF_REACH * smooth.shape[1]
    fits = [
        _refined(model, design, smooth, *fit)
        for model, fit, gain in zip(models, plain, shaped, strict=True)
        if gain >= reach
    ]
    return max(fits, key=lambda fit: fit[0])


def _refined(
    model: Model, design: Design, smooth: Array, gain: float, residuals: Array
) -> tuple[float, Array]:
    if pairs := _interacting(residuals, smooth):
        joint, rest = model.fit(_with_products(design, smooth, pairs))
        if joint - _PRODUCT_COST * len(pairs) > gain:
            gain, residuals = joint - _PRODUCT_COST * len(pairs), rest
    more, residuals = noise_gain(residuals, smooth)
    return gain + more, residuals


def _interacting(residuals: Array, smooth: Array) -> list[tuple[int, int]]:
    """The pairs of parents whose products go with the residuals, by a score test."""
    parents = len(smooth) // SMOOTH
    if parents < 2:
        return []
    weighted = smooth * residuals
    squares = (weighted @ smooth.T) ** 2 / (weighted**2 @ (smooth**2).T + 1e-12)
    # Each product must beat chance by 1 before it counts, as most of the nine are idle.
    excess = np.maximum(squares - 2, 0).reshape(parents, SMOOTH, parents, SMOOTH).sum(axis=(1, 3))
    found = [pair for pair in combinations(range(parents), 2) if excess[pair] > 3 * _PRODUCT_COST]
    return sorted(found, key=lambda pair: -excess[pair])[:_MAX_PRODUCTS]


def _with_products(design: Design, smooth: Array, pairs: list[tuple[int, int]]) -> Design:
    blocks = smooth.reshape(-1, SMOOTH, smooth.shape[1])
    products = np.concatenate(
        [(blocks[a][:, None] * blocks[b]).reshape(SMOOTH**2, -1) for a, b in pairs]
    )
    groups = design.groups[-1] + 1 + np.repeat(np.arange(len(pairs)), SMOOTH**2)
    products -= products.mean(axis=1, keepdims=True)
    features = np.concatenate([design.features, products])
    size, gram = len(design.gram), np.empty((len(features),) * 2)
    gram[:size, :size], gram[size:] = design.gram, products @ features.T
    gram[:size, size:] = gram[size:, :size].T
    return Design(
        features,
        np.concatenate([design.prior, *[_PRODUCT_PRIOR] * len(pairs)]),
        np.concatenate([design.groups, groups]),
        gram,
    )


def _place_within_level(values: Array, untied: Array) -> Array:
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    rank = np.argsort(np.argsort(untied, kind="stable"))
    return (rank - (np.cumsum(counts) - counts)[level] + 0.5) / counts[level]
