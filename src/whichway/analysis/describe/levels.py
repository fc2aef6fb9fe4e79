"""Whole numbers that are names, as of sites or diagnoses: a shift for each fits, and no curve."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc

from whichway.analysis.describe.decisions import MAYBE_LABELS, NUMBERS_AS_LABELS, Decision, flag
from whichway.analysis.describe.name_hints import AMOUNT, IDENTIFIER, hints_at_codes, words
from whichway.base.column import Array, Column
from whichway.base.pair import MAX_LEVELS, ROWS_PER_LEVEL
from whichway.base.ties import ranks
from whichway.stats.additive.basis import basis_of

_FEWEST = 4  # levels; a curve passes through any three as easily as shifts do
_LEAD = 4.0  # nats over all the other columns, since most numbers are amounts
_VARIANCES = np.geomspace(1e-3, 3, 8)  # of a line, a curve or the shifts, in a target's variance
_MISFIT = 0.05  # of a curve's variance; no curve follows a real amount exactly
_JUMP = 2.0  # the variance of a jump's height; a jump cannot be much larger in a standard column
_NOISE_FLOOR = 0.01  # keeps the evidence of an exact formula finite
_UNMOVED = 0.01  # a p-value; a column that the numbers do not move says nothing of what they are
_MOSTLY_EXPLAINED = 0.25  # of the misfit that a curve would have if the numbers were names
_WITNESSES = 8  # the columns that they move most; more only cost time
_BY_CHANCE = 0.01  # a p-value for a slope or a hill in the sizes of labels


class LevelMeans(NamedTuple):
    """A one-way analysis of variance of one column, scaled to variance 1."""

    levels: Array  # the numbers that have a row, in rising order
    sizes: Array  # their rows, or their subjects
    means: Array
    noise: float  # the variance within levels

    @property
    def p_value(self) -> float:
        labels, rows = len(self.sizes), self.sizes.sum()
        between = self.sizes @ self.means**2 / (labels - 1)
        return float(fdtrc(labels - 1, rows - labels, between / max(self.noise, 1e-12)))


def may_be_names(column: Column) -> bool:
    seen = column.values[~np.isnan(column.values)]
    if column.kind == "nominal" or (seen % 1).any():
        return False
    sizes = np.unique(seen, return_counts=True)[1]
    bearable = _FEWEST <= len(sizes) <= min(MAX_LEVELS, len(seen) // ROWS_PER_LEVEL)
    return bool(bearable and np.median(sizes) >= ROWS_PER_LEVEL)


def judge_numbers(
    column: Column, witnesses: Mapping[str, Array], subjects: Column | None
) -> Decision | None:
    """Return the decision that a column's numbers are labels, if that is evident or doubtful.

    `witnesses` are the ranks of the table's columns. A patient's age is the same at each visit, so
    the rows that one of the `subjects` has at one number count once.
    """
    if IDENTIFIER.search(column.name):
        return _evident(column, "it is named like an identifier")
    if words(column.name) & AMOUNT:
        return None
    others = [values for name, values in witnesses.items() if name != column.name]
    analyses = level_means(column, others, subjects)
    moved = sorted((a for a in analyses if a.p_value < _UNMOVED), key=lambda a: a.noise)
    if not _look_like_names(moved[:_WITNESSES]):
        return None
    reason = "a shift for each fits far better than a curve"
    # Shifts alone also fit a team's payroll, whose every value is one team.
    if may_be_a_numbering(column):
        return _evident(column, reason)
    text = (
        f"The values of {column.name!r} were kept as amounts, though {reason}. If they are names, "
        f"give {flag('nominal', column.name)}, and otherwise {flag('numeric', column.name)}."
    )
    return Decision(MAYBE_LABELS, (column.name,), "doubtful", text)


def _evident(column: Column, reason: str) -> Decision:
    count = column.count_distinct()
    text = (
        f"The values of {column.name!r} were taken as {count:,} labels with no order, because "
        f"{reason}. To keep them as amounts, give {flag('numeric', column.name)}."
    )
    return Decision(NUMBERS_AS_LABELS, (column.name,), "evident", text)


def may_be_a_numbering(column: Column) -> bool:
    """Whether whole numbers could have been handed out as names, one after another."""
    if hints_at_codes(column.name):
        return True
    if words(column.name) & AMOUNT or thins_out(column):
        return False
    levels = np.unique(column.values[~np.isnan(column.values)])
    return bool(levels[0] >= 0 and 2 * len(levels) > np.ptp(levels))


def thins_out(column: Column) -> bool:
    """Whether the numbers' counts of rows form a slope or a hill, as those of an amount do.

    Site 17 is no more like site 18 in size than like site 90.
    """
    sizes = np.unique(column.values[~np.isnan(column.values)], return_counts=True)[1]
    count = len(sizes)
    if count < _FEWEST or sizes.max() < 2 * sizes.min():
        return False
    logs = np.log(sizes) - np.log(sizes).mean()
    parabola = np.vander(np.linspace(-1, 1, count), 3)
    misfit = logs - parabola @ np.linalg.lstsq(parabola, logs, rcond=None)[0]
    left = misfit @ misfit / (logs @ logs)
    p_value = left ** ((count - 3) / 2)  # of the F test, which has this form for two weights
    return bool(left < 0.5 and p_value < _BY_CHANCE)


def ranks_by_name(columns: Sequence[Column]) -> dict[str, Array]:
    """Return the ranks of each column that has an order, with NaN where it is missing."""
    found = {}
    for column in columns:
        seen = ~np.isnan(column.values)
        if column.kind != "nominal" and seen.any() and np.ptp(column.values[seen] / 2):
            found[column.name] = np.full(len(seen), np.nan)
            found[column.name][seen] = ranks(column.values[seen])
    return found


def level_means(
    numbers: Column, targets: Sequence[Array], subjects: Column | None = None
) -> list[LevelMeans]:
    """Return the analysis of each target that has three levels or more, and rows to spare."""
    levels, codes = np.unique(numbers.values, return_inverse=True)
    usable = ~np.isnan(numbers.values)
    if subjects:
        usable &= ~np.isnan(subjects.values)
        cells = np.nan_to_num(subjects.values).astype(int) * len(levels) + codes
        cells, cell_of_row = np.unique(cells, return_inverse=True)
    found = []
    for target in targets:
        seen = usable & ~np.isnan(target)
        own_codes, values = codes[seen], target[seen]
        if subjects:
            rows = np.bincount(cell_of_row[seen], minlength=len(cells))
            totals = np.bincount(cell_of_row[seen], values, len(cells))
            own_codes, values = cells[rows > 0] % len(levels), totals[rows > 0] / rows[rows > 0]
        if analysis := _analysis(levels, own_codes, values):
            found.append(analysis)
    return found


def _analysis(levels: Array, codes: np.ndarray, values: Array) -> LevelMeans | None:
    sizes = np.bincount(codes, minlength=len(levels))
    present = sizes > 0
    spare = len(values) - present.sum()
    if present.sum() < 3 or spare < 5:
        return None
    values = values - values.mean()
    variance = values @ values / (len(values) - 1)
    if variance < 1e-18:  # ranks, which lie between 0 and 1, are constant up to rounding
        return None
    values /= np.sqrt(variance)
    means = np.bincount(codes, values, len(levels))[present] / sizes[present]
    noise = max(values @ values - sizes[present] @ means**2, 0) / spare
    return LevelMeans(levels[present], sizes[present].astype(float), means, noise)


def _look_like_names(moved: Sequence[LevelMeans]) -> bool:
    """Names are rough in every column that they move, so at least half must pass for rough."""
    smooth = sum(map(_follows_a_curve, moved))
    return 2 * smooth <= len(moved) and sum(map(lead_of_levels, moved)) > _LEAD


def _follows_a_curve(found: LevelMeans) -> bool:
    """A quick test, which spares most ratings and counts the longer way to their evidence."""
    count = len(found.levels)
    if count <= 3:
        return True
    weights = np.sqrt(found.sizes / (found.noise + _NOISE_FLOOR))
    positions = 2 * (np.cumsum(found.sizes) - found.sizes / 2) / found.sizes.sum() - 1
    parabola, target = np.vander(positions, 3) * weights[:, None], found.means * weights
    left = np.sum((target - parabola @ np.linalg.lstsq(parabola, target, rcond=None)[0]) ** 2)
    # Of unrelated shifts, a parabola leaves all but two degrees of freedom.
    of_shifts = (target @ target) * (count - 3) / (count - 1)
    return bool(chdtrc(count - 3, left) > _UNMOVED or left < _MOSTLY_EXPLAINED * of_shifts)


def lead_of_levels(found: LevelMeans) -> float:
    """Return the log Bayes factor of a shift for each level against a curve, which may jump."""
    count = len(found.levels)
    basis, shifts = basis_of(Column("", found.levels)), np.eye(count)
    line, bends = basis.features[0], basis.features[1:]
    curve = bends.T * basis.prior[1:] @ bends + _MISFIT * shifts
    curves = [a * np.outer(line, line) + b * curve for a in _VARIANCES[::2] for b in _VARIANCES]
    jumps = np.sqrt(_JUMP) * np.tri(count, count - 1, -1)  # as at the age of a pension
    smooth, jumping = _evidences(found, curves, jumps)
    as_labels, _ = _evidences(found, [each * shifts for each in _VARIANCES], jumps[:, :1])
    return as_labels - float(np.logaddexp(smooth, jumping) - np.log(2))


def _evidences(found: LevelMeans, priors: Sequence[Array], jumps: Array) -> tuple[float, float]:
    """Return log p(means), up to a constant, averaged over covariances of the true means.

    The second figure adds one column of `jumps` with a standard normal weight, and averages over
    those too.
    """
    errors = np.diag((found.noise + _NOISE_FLOOR) / found.sizes)
    roots = np.linalg.cholesky(np.array(priors) + 1 + errors)  # the 1 frees the overall mean
    whitened = np.linalg.solve(roots, np.c_[found.means, jumps][None])
    means, jumps = whitened[:, :, :1], whitened[:, :, 1:]
    log_determinants = np.log(np.diagonal(roots, axis1=1, axis2=2)).sum(axis=1)
    plain = -np.sum(means**2, axis=(1, 2)) / 2 - log_determinants
    # A jump adds a matrix of rank one, so Sherman and Morrison's formula gives its evidence.
    precision = 1 + np.sum(jumps**2, axis=1)
    gains = (np.sum(means * jumps, axis=1) ** 2 / precision - np.log(precision)) / 2
    return _log_mean(plain), _log_mean(plain[:, None] + gains)


def _log_mean(logs: Array) -> float:
    return float(np.logaddexp.reduce(logs.ravel()) - np.log(logs.size))


def as_labels(column: Column) -> Column:
    seen = ~np.isnan(column.values)
    levels = np.unique(column.values[seen])
    codes = np.where(seen, np.searchsorted(levels, column.values), np.nan)
    labels = tuple(column.levels[int(each)] if column.levels else f"{each:.0f}" for each in levels)
    return Column(column.name, codes, "nominal", labels)
