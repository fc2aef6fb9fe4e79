"""One column given its parents, where each group of rows has a level of its own.

    y = level(group) + Σ f(parent) + ε

The curves are of the parents as recorded, so it is their features that lose their group means. A
curve may also bend in a parent's distance from its own level, as when more sleep than usual helps.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichway.base.column import Array, Column, standardise
from whichway.base.ties import spread
from whichway.stats.additive.basis import SMOOTH, Basis, basis_of, normal_scores
from whichway.stats.additive.term import FEW_LEVELS, Target, TermFit
from whichway.stats.panel import Groups

_HEAVY_TIE = 0.1  # of the rows on one value, such as zero: the column has no density
_RELATIVE_BENDS = 4
_SKEWED = 1.0  # from here on, the levels may multiply a column and not add to it
_LEAST_FREEDOM = 10  # rows less groups; fewer show no link


def with_relative_bends(basis: Basis, column: Column, groups: Groups) -> Basis:
    """Return the basis with the bends of a curve in the column less its group's mean."""
    seen = ~np.isnan(column.values)
    if _is_discrete(column.take(seen)):
        return basis
    values = np.full(len(seen), np.nan)
    values[seen] = standardise(Groups(groups.codes[seen]).within(column.values[seen]))
    relative, bends = basis_of(replace(column, values=values)), slice(1, 1 + _RELATIVE_BENDS)
    prior = np.r_[basis.prior, relative.prior[bends]]
    order = np.argsort(-prior, kind="stable")
    features = np.vstack([basis.features, relative.features[bends]])
    return replace(basis, features=features[order], prior=prior[order])


def within_basis(basis: Basis, column: Column, groups: Groups) -> Basis:
    """Return the basis less its group means, at the size that it had before."""
    seen = np.flatnonzero(~np.isnan(column.values))
    taken = _demeaned(basis.take(seen), Groups(groups.codes[seen]))
    # One factor for all of a curve's features keeps their prior as it is on the recorded scale.
    size = np.sqrt(np.mean(taken.features[: basis.lines or None] ** 2))

    def on_all_rows(features: np.ndarray) -> np.ndarray:
        padded = np.zeros((len(features), len(column.values)), features.dtype)
        padded[:, seen] = features
        return padded

    return replace(
        basis,
        features=on_all_rows(taken.features / max(size, 1e-12)),
        smooth=on_all_rows(taken.smooth),
        high_frequency_terms=on_all_rows(taken.high_frequency_terms),
    )


class WithinTarget(Target):
    """A column without missing cells, whose evidence counts the rows less the groups.

    A measurement loses its group means. A rating or a category has no means to lose, and a
    parameter for each group would bias its probit. So it is given the rest of its group's values.
    """

    def __init__(self, column: Column, groups: Groups) -> None:
        self.groups, self.rest_of_group, self.on_ranks = groups, [], None
        if groups.freedom < _LEAST_FREEDOM or np.ptp(groups.within(column.values)) == 0:
            column = replace(column, values=np.zeros(len(column.values)))
        elif _is_discrete(column):
            self.rest_of_group = _rest_of_group(column, groups)
        else:
            untied = spread(column.values, 0)
            if abs(np.mean(column.standardised**3)) > _SKEWED:
                ranked = groups.within(normal_scores(untied))
                self.on_ranks = Target(replace(column, values=ranked))
            column = replace(column, values=groups.within(untied))
        super().__init__(column)
        self.alone = super().fit(self.rest_of_group, as_codes=False)

    def fit(
        self, parents: Sequence[Basis], gram: Array | None = None, *, as_codes: bool = False
    ) -> TermFit:
        """Without a `gram`, the parents are of fewer rows than their group means were.

        Numbers are never tried `as_codes` here.
        """
        if not parents:
            return self.alone._replace(gain=0.0)
        if gram is None:
            parents = [_demeaned(each, self.groups) for each in parents]
        fit = super().fit(
            [*parents, *self.rest_of_group], None if self.rest_of_group else gram, as_codes=False
        )
        if self.on_ranks:
            fit = max(fit, self.on_ranks.fit(parents, gram), key=lambda each: each.gain)
        return fit._replace(gain=(fit.gain - self.alone.gain) * self.groups.freedom / self.rows)


def _is_discrete(column: Column) -> bool:
    _, counts = np.unique(column.values, return_counts=True)
    tied = len(counts) <= FEW_LEVELS or counts.max() > _HEAVY_TIE * counts.sum()
    return tied or column.kind == "nominal"


def _demeaned(basis: Basis, groups: Groups) -> Basis:
    smooth = groups.within(basis.smooth)
    fine = groups.within(basis.high_frequency_terms.astype(float))
    return replace(
        basis,
        features=groups.within(basis.features),
        smooth=smooth / np.maximum(smooth.std(axis=1, keepdims=True), 1e-6),
        high_frequency_terms=fine.astype(np.float32),
    )


def _rest_of_group(column: Column, groups: Groups) -> list[Basis]:
    """The mean of the column's leading features over the other rows of each row's group."""
    own = basis_of(column)
    features = own.features[: SMOOTH if own.lines else FEW_LEVELS]
    others = groups.sums(features)[:, groups.codes] - features
    means = others / np.maximum(groups.sizes[groups.codes] - 1, 1)
    means -= means.mean(axis=1, keepdims=True)
    # Where each group has one case or one choice, the rest give a row away and show no level.
    alike = np.flatnonzero((means * features).sum(axis=1) > 0)
    if not alike.size:
        return []
    smooth, fine = np.zeros_like(own.smooth), own.high_frequency_terms[:0]
    return [Basis(means[alike], own.prior[alike], own.lines * int(alike[0] == 0), smooth, fine)]
