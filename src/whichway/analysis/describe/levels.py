"""Whole numbers that are names, as of sites or diagnoses: a shift for each fits, and no curve."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import logsumexp

from whichway.analysis.describe.resemblance import LevelMeans, level_means, scaled_ranks
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Array, Column
from whichway.base.pair import MAX_LEVELS, ROWS_PER_LEVEL
from whichway.stats.additive.basis import basis_of

_FEWEST = 4  # levels; a curve passes through any three as easily as shifts do
_LEAD = 4.0  # nats over all the other columns, since most numbers are amounts
_VARIANCES = np.geomspace(1e-3, 3, 8)  # of a line, a curve or the shifts, in a target's variance
_MISFIT = 0.05  # of a curve's variance; no curve follows a real amount exactly
_LEVEL = 0.01  # a column that the numbers do not move says nothing of what they are
_WITNESSES = 8  # the columns that they move most; more only cost time


def with_levels(sample: Sample, candidates: Collection[str]) -> Sample:
    """Return the sample with each of the `candidates` as labels if the evidence prefers that."""
    numbered = [each for each in sample.columns if each.name in candidates and _may_be_names(each)]
    targets, chosen = scaled_ranks(sample.columns) if numbered else {}, {}
    for column in numbered:
        moved = [each for each in level_means(column, targets).values() if each.p_value < _LEVEL]
        moved.sort(key=lambda each: each.noise)
        if sum(map(lead_of_levels, moved[:_WITNESSES])) > _LEAD:
            chosen[column.name] = _as_labels(column)
    return replace(sample, columns=(*(chosen.get(c.name, c) for c in sample.columns),)).noted(
        *(
            f"The values of {name!r} were taken as {len(column.levels):,} labels with no order, "
            "because a shift for each fits far better than a curve."
            for name, column in chosen.items()
        )
    )


def lead_of_levels(found: LevelMeans) -> float:
    """Return the log Bayes factor of a shift for each level against a line and a curve."""
    basis, shifts = basis_of(Column("", found.levels)), np.eye(len(found.levels))
    line, bends = basis.features[0], basis.features[1:]
    curve = bends.T * basis.prior[1:] @ bends + _MISFIT * shifts
    curves = [a * np.outer(line, line) + b * curve for a in _VARIANCES[::2] for b in _VARIANCES]
    return _evidence(found, [each * shifts for each in _VARIANCES]) - _evidence(found, curves)


def _evidence(found: LevelMeans, priors: Sequence[Array]) -> float:
    """Return log p(means), up to a constant, averaged over covariances of the true means."""
    # The 1 frees the overall mean, and the floor keeps an exact formula's evidence finite.
    roots = np.linalg.cholesky(np.array(priors) + 1 + np.diag((found.noise + 0.01) / found.sizes))
    means = np.broadcast_to(found.means[:, None], (len(roots), len(found.means), 1))
    misfit = np.sum(np.linalg.solve(roots, means) ** 2, axis=(1, 2))
    sizes = np.log(np.diagonal(roots, axis1=1, axis2=2)).sum(axis=1)
    return float(logsumexp(-misfit / 2 - sizes) - np.log(len(priors)))


def _may_be_names(column: Column) -> bool:
    seen = column.values[~np.isnan(column.values)]
    if column.kind == "nominal" or (seen % 1).any():
        return False
    sizes = np.unique(seen, return_counts=True)[1]
    bearable = _FEWEST <= len(sizes) <= min(MAX_LEVELS, len(seen) // ROWS_PER_LEVEL)
    return bool(bearable and np.median(sizes) >= ROWS_PER_LEVEL)


def _as_labels(column: Column) -> Column:
    seen = ~np.isnan(column.values)
    levels = np.unique(column.values[seen])
    codes = np.where(seen, np.searchsorted(levels, column.values), np.nan)
    labels = (column.levels[int(each)] if column.levels else f"{each:.0f}" for each in levels)
    return Column(column.name, codes, "nominal", (*labels,))
