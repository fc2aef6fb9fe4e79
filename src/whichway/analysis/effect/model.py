"""The average effect of x on y, by least squares after double selection.

    y = f(x) + x·g(z) + h(z) + level(group) + noise

h has a line for each covariate z, and every curve or product that either x or y needs (Belloni,
Chernozhukov and Hansen, 2014). So a term that one of the two fits overlooks brings no bias as long
as the other finds it. f bends, and g lets the effect differ between rows, where the data show it.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from whichway.base.column import Array, Column, standardise
from whichway.base.errors import InputError, listed
from whichway.base.pair import Pair
from whichway.stats.additive.basis import Basis
from whichway.stats.additive.regression import bases_of
from whichway.stats.additive.stepwise import Stepwise, Term, products
from whichway.stats.robust import Estimates, RobustFit, Rows
from whichway.stats.treatment import FIRST_BENDS, Treatment, deviation

_LEVEL = 0.01  # the chance that one kind of term enters a model that needs none of them
_CURVE_LEVEL = 0.03  # that for the covariates' curves, where one too many does the least harm
_EFFECT_LEVEL = 0.05  # and that for f and g, where one too few biases the average
_ROWS_PER_MODIFIER = 10
_FACTORS = 12  # covariates whose products are tried, which are those most related to x and y
_WIDEST_PRODUCT = 12  # features, as of two categories with four and five labels
_EXACT = 1e-6  # the share of a column's variance that rounding in a file may leave
_LEAST_FREEDOM = 4
_FAINT = 1e-2  # g's features are scaled by this, so that rows of one arm alone get the mean effect


class EffectModel:
    """The terms that x and y need, and the averages that follow from them. All are in y's units."""

    def __init__(self, pair: Pair, rows: Rows) -> None:
        x, y = pair.columns
        self.rows, self.treatment = rows, Treatment.of(x)
        self.target, self._unit = y.standardised, deviation(y)
        self._mean = float(np.sum(y.values / len(pair)))
        self._own = self.treatment.features
        self.lines = self._own[: self.treatment.lines]
        self._fits: dict[int, RobustFit] = {}

        bases = dict(zip((c.name for c in pair.given), bases_of(pair.given), strict=True))
        span, plain = Stepwise(rows), {(name,): _plain(basis) for name, basis in bases.items()}
        span.add(self._stacked([*plain.values()]))
        _require_freedom(span, self.lines, x, pair)
        candidates = _curves(bases) | _products(bases, np.vstack([self.lines, self.target]))
        for line in self.lines:
            span.grow(line, [*candidates.values()])
        self.x_residuals = span.residuals(self.lines)
        _require_freedom(span, self.lines, x, pair)

        span.add(self.lines)
        bends = Term(self._own[len(self.lines) :], _EFFECT_LEVEL, least=FIRST_BENDS)
        modifiers = {name: self._modifier(basis, len(bases)) for name, basis in bases.items()}
        by_chance = self._by_chance_of_x() if len(bases) > 1 else []
        span.grow(self.target, [*candidates.values(), bends, *modifiers.values(), *by_chance])
        self.bends = bends.taken
        self._curve_bends = max(
            self.bends, FIRST_BENDS
        )  # a band allows for bends too faint to find
        self.modified_by = [name for name, term in modifiers.items() if term.taken]
        if any(term.taken for term in (*modifiers.values(), *by_chance)):
            _take_lines(span, [*by_chance, *modifiers.values()])
        self._modifiers = self._stacked(
            [term.features[: term.taken] for term in (*modifiers.values(), *by_chance)]
        )
        # The parts of h, each with the names of the covariates in it.
        self.parts: list[tuple[tuple[str, ...], Array]] = [*plain.items()]
        self.parts += [(names, t.block(0, t.taken)) for names, t in candidates.items() if t.taken]
        self.covariates = self._stacked([features for _, features in self.parts])

    def slope(self) -> Estimates:
        """The slope of y in x at each row, averaged."""
        return self._averages([self.treatment.slopes], self.bends).times(
            1 / self.treatment.deviation
        )

    def differences(self, start: float, ends: Array) -> Estimates:
        """The average change in y if every row's x went from `start` to each of the `ends`."""
        changes = self.treatment.at(ends) - self.treatment.at(np.array([start]))
        return self._averages(changes[..., None], self._curve_bends)

    def curve(self, places: Array) -> Estimates:
        """The average of y if every row's x were at each of the places."""
        changes = (each[:, None] - self._own for each in self.treatment.at(places))
        found = self._averages(changes, self._curve_bends, of_target=True)
        return found._replace(values=found.values + self._mean)

    @property
    def fit(self) -> RobustFit:
        """That of the standardised y."""
        return self._fit(self.bends)

    def _averages(self, changes: Iterable[Array], bends: int, of_target: bool = False) -> Estimates:
        """Average what each change in the features of x, [K, N] or [K, 1], does to the rows."""
        fit, contrasts, by_row = self._fit(bends), [], []
        for change in changes:
            moved = self._of_x(np.broadcast_to(change, self._own.shape), bends)
            contrasts.append(np.pad(moved.mean(axis=1), (0, len(fit.weights) - len(moved))))
            by_row.append(fit.weights[: len(moved)] @ moved)
        start = self.target - self.target.mean() - fit.residuals if of_target else 0
        found = fit.averages(np.array(contrasts), np.array(by_row) + start, of_target=of_target)
        return found.times(self._unit)

    def _fit(self, bends: int) -> RobustFit:
        if (bends := min(bends, len(self._own) - len(self.lines))) not in self._fits:
            features = np.vstack([self._of_x(self._own, bends), self.covariates, self._modifiers])
            self._fits[bends] = RobustFit(features, self.target, self.rows)
        return self._fits[bends]

    def _of_x(self, own: Array, bends: int) -> Array:
        lines = len(self.lines)
        return np.vstack([own[: lines + bends], _FAINT * products(self._modifiers, own[:lines])])

    def _modifier(self, basis: Basis, among: int) -> Term:
        least = 1 if basis.lines else len(basis.features)
        return Term(basis.features, _EFFECT_LEVEL / among, self.lines, least)

    def _by_chance_of_x(self) -> list[Term]:
        """Return terms for an effect that differs with what the covariates predict of x."""
        if len(self.lines) > 1:
            return []
        expected = self.rows.centred(self.lines[0]) - self.x_residuals[0]
        if expected.var() < _EXACT:
            return []
        line = expected / expected.std()
        powers = np.array([line, np.tanh(line / 2) ** 2, np.tanh(line / 2) ** 3])
        powers = (powers - powers.mean(axis=1, keepdims=True)) / np.sqrt(
            powers.var(axis=1, keepdims=True) + _EXACT
        )
        return [Term(powers, _LEVEL, self.lines)]

    def _stacked(self, blocks: Sequence[Array]) -> Array:
        return np.vstack([np.empty((0, self.rows.count)), *blocks])


def _take_lines(span: Stepwise, modifiers: Sequence[Term]) -> None:
    """Let an effect that differs at all do so along every covariate, if the rows can bear it.

    A plain fit weighs rows by how far x varies among their like, so faint differences bias it too.
    """
    lines = [term for term in modifiers if term.least == 1]
    if _ROWS_PER_MODIFIER * sum(term.width for term in lines) <= span.freedom:
        for term in lines:
            span.take(term, 1)


def _plain(basis: Basis) -> Array:
    """Return a number's line, or a category's levels."""
    return basis.features[: basis.lines or None]


def _curves(bases: dict[str, Basis]) -> dict[tuple[str, ...], Term]:
    """Return each number's bends. An exact square leads them, as many bends would only near it."""
    curved = {n: b.features for n, b in bases.items() if b.lines and len(b.features) > 1}
    return {
        (name,): Term(
            np.vstack([standardise(line**2), *bends]),
            _CURVE_LEVEL / len(curved),
            least=FIRST_BENDS + 1,
        )
        for name, (line, *bends) in curved.items()
    }


def _products(bases: dict[str, Basis], targets: Array) -> dict[tuple[str, ...], Term]:
    def relation(name: str) -> float:
        return -round(float(np.sum((bases[name].features @ targets.T) ** 2)), 3)

    factors = {name: _plain(bases[name]) for name in sorted(bases, key=relation)[:_FACTORS]}
    pairs = [
        (a, b)
        for a, b in combinations(factors, 2)
        if len(factors[a]) * len(factors[b]) <= _WIDEST_PRODUCT
    ]
    return {
        (a, b): Term(factors[a], _LEVEL / len(pairs), factors[b], len(factors[a])) for a, b in pairs
    }


def _require_freedom(span: Stepwise, lines: Array, x: Column, pair: Pair) -> None:
    """Refuse an x or a y of which the covariates and the groups leave nothing to compare."""
    names = listed([each.name for each in (*pair.given, pair.group) if each], 5)
    if span.freedom < len(lines) + _LEAST_FREEDOM:
        raise InputError(f"too few rows are left to compare once {names} are allowed for")
    if span.residuals(pair.y).var() < _EXACT**2:
        raise InputError(f"{pair.names[1]!r} follows exactly from {names}, which leaves no effect")
    left = span.residuals(lines)
    if np.linalg.eigvalsh(left @ left.T)[0] < _EXACT * len(pair):
        raise InputError(
            f"{x.name!r}{', or one of its arms,' * (len(lines) > 1)} follows exactly from {names}, "
            "so no rows that are alike in those differ in it; leave out a covariate, or name it "
            "with --group if x was assigned to whole groups"
        )
