"""The average effect of x on y, by least squares.

    y = f(x) + x·g(z) + h(z) + level(group) + noise

h is the covariates' part. f bends, and g lets the effect differ between rows, where the data show
it. Every figure is the average, over some of the rows, of what a change in x does to this fit.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.covariates import EXACT, Covariates, Part, stacked
from whichway.analysis.effect.group_level import groups_sharing, rows_per_unit
from whichway.base.column import Array, Column, standardise
from whichway.stats.additive.regression import bases_of
from whichway.stats.additive.stepwise import Stepwise, Term, products
from whichway.stats.panel import Groups
from whichway.stats.robust import Estimates, RobustFit, Rows
from whichway.stats.treatment import FIRST_BENDS

_EFFECT_LEVEL = 0.05  # the chance that f or g gets a needless term; one too few biases the average
_CHANCE_LEVEL = 0.01  # that for a g which follows what the covariates predict of x
_ROWS_PER_MODIFIER = 10
_GROUPS_PER_BEND = 4  # beyond the two that a line takes
_FEW_LOST = 0.05  # of the outcomes; so few cannot move the average by much
_MISSED = 0.25  # trees are taken to leave up to this much of the bias that they remove
_FAINT = 1e-2  # g's features are scaled by this, so that rows of one arm alone get the mean effect


@dataclass(frozen=True, eq=False, kw_only=True)
class EffectModel:
    comparison: Comparison
    rows: Rows  # their weights in the fit
    over: Array  # their weights in the average
    bends: int  # of f, that the data show
    modifiers: Array  # the features of g, those of any subgroups first
    modified_by: tuple[str, ...]  # the covariates with which the effect clearly differs
    parts: tuple[Part, ...]  # of h
    predictors: Array  # those features of h that x needs
    offset: Array  # the part of the standardised y that trees predict
    x_residuals: Array  # what they leave of x
    tilts: Array | None = None  # each bend's straight slope in each row's group, if those differ
    _fits: dict[int, RobustFit] = field(default_factory=dict, init=False)

    @property
    def fit(self) -> RobustFit:
        """That of the standardised y, with the bends that the data show."""
        return self._fit(self.bends)

    def among(self, over: Array, weights: Array, odds: Array) -> "EffectModel":
        """Return the model for a population that these weights give to both arms.

        They can then differ only along the log `odds` of treatment, where one arm runs out. So that
        is all that g needs, and more would be fitted to the few rows that have weight.
        """
        by = self.comparison.by
        modifiers = self.modifiers[: len(by.levels) - 1 if by else 0]
        if odds.var() > EXACT:
            modifiers = np.vstack([modifiers, standardise(odds)])
        rows = self.rows.times(weights)
        return replace(self, over=self.over * over, rows=rows, modifiers=modifiers)

    def with_own_slopes(self, groups: Groups) -> "EffectModel":
        """Return the model whose bends are only those that show beside each group's own slope.

        Otherwise flat groups that reach far in x, beside steep ones that do not, look like a curve.
        """
        treatment = self.comparison.treatment
        centred = replace(self.rows, levels=groups).centred(treatment.features)
        sums = groups.sums(centred * centred[0])
        tilts = (sums[1:] / (sums[0] + EXACT**2))[:, groups.codes]
        model = replace(self, tilts=tilts, bends=0)

        span = Stepwise(self.rows)
        span.add(model.fit.features)
        bent = model._untilted(treatment.features)[1:][: _most_bends(self.comparison, self.rows)]
        bends = Term(bent, _EFFECT_LEVEL, least=FIRST_BENDS)
        span.grow(self.comparison.target - self.offset, [bends])
        return replace(model, bends=bends.taken)

    def slopes(self, parts: Sequence[np.ndarray], bends: int) -> Estimates:
        """The slope of y in x at each row, averaged over each part of the rows."""
        treatment = self.comparison.treatment
        slopes = treatment.slopes
        found = self._averages([(slopes, part) for part in parts], bends)
        return found.times(1 / treatment.deviation)

    def differences(self, start: float, ends: Array, parts: Sequence[np.ndarray]) -> Estimates:
        """The average change in y if x went from `start` to each of the `ends`, in each part."""
        treatment = self.comparison.treatment
        changes = treatment.at(ends) - treatment.at(np.array([start]))
        averaged = [(change[:, None], part) for change in changes for part in parts]
        return self._averages(averaged, self.allowed_bends)

    def curve(self, places: Array) -> Estimates:
        """The average of y, less its plain mean, if every row's x were at each of the places."""
        treatment, fit = self.comparison.treatment, self._fit(self.allowed_bends)
        own, over = treatment.features, self.over / self.over.sum()
        changes = (each[:, None] - own for each in treatment.at(places))
        weights, spread = self._weights(((change, True) for change in changes), self.allowed_bends)
        fitted = fit.fitted_values() + self.offset
        spread += over * (fitted - fitted @ over)
        found = fit.estimates(weights + fit.weights_of_mean(over), spread)
        found = replace(found, values=found.values + self.offset @ over)
        return found.times(self.comparison.y_unit)

    @property
    def allowed_bends(self) -> int:
        """Those of an interval, which allows for bends that are too faint to detect."""
        return min(max(self.bends, FIRST_BENDS), _most_bends(self.comparison, self.rows))

    @cached_property
    def _without_trees(self) -> "EffectModel | None":
        parts = tuple(part for part in self.parts if not part.by_trees)
        if len(parts) == len(self.parts) and not self.offset.any():
            return None
        return replace(self, parts=parts, offset=np.zeros(len(self.offset)))

    def _averages(self, changes: Sequence[tuple[Array, np.ndarray]], bends: int) -> Estimates:
        found = self._fit(bends).estimates(*self._weights(changes, bends))
        if self._without_trees:
            # They only near a jump or a curve, so the truth may lie further the way that they led.
            before = self._without_trees._weights(changes, bends)[0] @ self.comparison.target
            found = replace(found, shortfall=_MISSED * (found.values - before))
        return found.times(self.comparison.y_unit)

    def _weights(
        self, changes: Iterable[tuple[Array, np.ndarray | bool]], bends: int
    ) -> tuple[Array, Array]:
        """Return the weights and the spread of each average, as `RobustFit.estimates` takes them.

        Each change is in the features of x, as [K, N] or [K, 1], and comes with the rows that it is
        averaged over.
        """
        fit, lines = self._fit(bends), self.comparison.treatment.lines
        own = self._own_count(bends)
        modifiers = _FAINT * self.modifiers
        of_modifiers = fit.coefficients[own : own + len(modifiers) * lines].reshape(-1, lines)
        varying = of_modifiers.T @ modifiers  # g at each row, for each line of x
        contrasts, spreads = [], []
        for change, part in changes:
            over = self.over * part
            over = over / over.sum()
            moved = self._untilted(np.broadcast_to(change[:own], (own, len(over))))
            contrast = np.r_[moved @ over, np.ravel((modifiers * over) @ moved[:lines].T)]
            contrasts.append(np.pad(contrast, (0, len(fit.coefficients) - len(contrast))))
            by_row = fit.coefficients[:own] @ moved + np.sum(varying * moved[:lines], axis=0)
            spreads.append(over * (by_row - by_row @ over))
        return fit.weights_of(np.array(contrasts)), np.array(spreads)

    def _untilted(self, features: Array) -> Array:
        """Take from each bend of x its straight slope in each group. The line comes first."""
        if self.tilts is None:
            return features
        line, bends = features[:1], features[1:]
        return np.vstack([line, bends - self.tilts[: len(bends)] * line])

    def _own_count(self, bends: int) -> int:
        treatment = self.comparison.treatment
        return min(treatment.lines + bends, len(treatment.table))

    def _fit(self, bends: int) -> RobustFit:
        count = self._own_count(bends)
        if count not in self._fits:
            treatment = self.comparison.treatment
            own = self._untilted(treatment.features[:count])
            modified = _FAINT * products(self.modifiers, own[: treatment.lines])
            covariates = [part.features for part in self.parts]
            features = np.vstack([own, modified, self.modifiers, *covariates])
            self._fits[count] = RobustFit(features, self.comparison.target - self.offset, self.rows)
        return self._fits[count]


def fit_model(comparison: Comparison, rows: Rows) -> EffectModel:
    """Choose the terms that x and y need."""
    treatment = comparison.treatment
    lines = treatment.features[: treatment.lines]
    covariates = Covariates(comparison, rows, lines)
    covariates.explain_causes()
    span = covariates.span
    predictors, x_residuals = covariates.features, span.residuals(lines)

    span.add(lines)
    stated = _stated_modifiers(comparison.by, lines, span)
    bent = treatment.features[len(lines) :][: _most_bends(comparison, rows)]
    bends = Term(bent, _EFFECT_LEVEL, least=FIRST_BENDS)
    modifiers = {}
    for name, basis in covariates.bases.items():
        least = 1 if basis.lines else len(basis.features)
        modifiers[name] = Term(basis.features, _EFFECT_LEVEL / len(covariates.bases), lines, least)
    candidates = list(modifiers.values())
    if covariates.expected is not None:
        candidates += _modifier_by_chance(covariates.expected, lines)
    offset = covariates.explain_outcome([bends, *candidates])

    modified_by = tuple(each.name for each in comparison.given if modifiers[each.name].taken)
    many_lost = np.mean(~comparison.measured) > _FEW_LOST
    if many_lost or any(term.taken for term in candidates):
        _take_lines(candidates, span.freedom / rows_per_unit(comparison.given, rows))
    taken = [term.features[: term.taken] for term in (*stated, *candidates)]
    return EffectModel(
        comparison=comparison,
        rows=rows,
        over=comparison.weights,
        bends=bends.taken,
        modifiers=stacked(taken, rows),
        modified_by=modified_by,
        parts=tuple(covariates.parts),
        predictors=predictors,
        offset=offset,
        x_residuals=x_residuals,
    )


def _most_bends(comparison: Comparison, rows: Rows) -> int:
    """A curve through every group's mean would leave nothing to show how the groups differ."""
    groups = groups_sharing([comparison.x], rows)
    if groups is None:
        return len(comparison.treatment.table)
    return max(len(groups) - 2, 0) // _GROUPS_PER_BEND


def _stated_modifiers(by: Column | None, lines: Array, span: Stepwise) -> list[Term]:
    """Give each subgroup an effect of its own, without a test."""
    if by is None:
        return []
    (basis,) = bases_of([by])
    term = Term(basis.features, 1.0, lines)
    span.take(term, len(basis.features))
    return [term]


def _modifier_by_chance(expected: Array, lines: Array) -> list[Term]:
    """Return a term for an effect that differs with what the covariates predict of x."""
    if expected.var() < EXACT:
        return []
    line = (expected - expected.mean()) / expected.std()
    powers = np.array([line, np.tanh(line / 2) ** 2, np.tanh(line / 2) ** 3])
    powers -= powers.mean(axis=1, keepdims=True)
    powers /= np.sqrt(powers.var(axis=1, keepdims=True) + EXACT)
    return [Term(powers, _CHANCE_LEVEL, lines)]


def _take_lines(modifiers: Sequence[Term], freedom: float) -> None:
    """Let the effect differ along every covariate, if the rows can bear it.

    A plain fit weighs rows by how far x varies among their like, so faint differences bias it too.
    """
    lines = [term for term in modifiers if term.least == 1]
    if _ROWS_PER_MODIFIER * sum(term.width for term in lines) <= freedom:
        for term in lines:
            term.taken = max(term.taken, 1)
