"""The terms through which the covariates enter, chosen by double selection.

Each covariate has its line or its levels. A curve, a product or the trees' prediction is added if
either x or y needs it (Belloni, Chernozhukov and Hansen, 2014). So a term that one of the two fits
overlooks brings no bias, as long as the other finds it.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from whichway.analysis.effect import trees
from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.group_level import groups_sharing
from whichway.base.column import Array, Column, standardise
from whichway.base.errors import InputError, listed
from whichway.stats.additive.basis import Basis
from whichway.stats.additive.regression import bases_of
from whichway.stats.additive.stepwise import ROWS_PER_BEND, WIDEST, Stepwise, Term
from whichway.stats.robust import RobustFit, Rows
from whichway.stats.treatment import FIRST_BENDS

_PRODUCT_LEVEL = 0.01  # the chance that some product enters a model that needs none
_CURVE_LEVEL = 0.03  # that for the curves, where one too many does the least harm
_FACTORS = 12  # covariates whose products are tried, which are those most related to x and y
_MOST_ARMS_WITH_TREES = 4  # each arm needs trees of its own
EXACT = 1e-6  # the share of a column's variance that rounding in a file may leave
_LEAST_FREEDOM = 4


class Part(NamedTuple):
    names: tuple[str, ...]  # of the covariates in it; none for the trees and what a design holds
    features: Array
    by_trees: bool = False


Candidate = tuple[tuple[str, ...], Term]


class Covariates:
    """A growing set of terms. `causes` are the lines of x, or of its instruments.

    `stated` are features that a design adds as they are.
    """

    def __init__(
        self, comparison: Comparison, rows: Rows, causes: Array, stated: Array | None = None
    ) -> None:
        self._comparison = comparison
        if sharing := groups_sharing(comparison.given, rows):
            rows = replace(rows, clusters=sharing)
        self._rows = rows
        self._causes = causes
        self._given = sorted(comparison.given, key=lambda column: column.name)
        names = [column.name for column in self._given]
        self.bases = dict(zip(names, _bases(self._given, rows), strict=True))
        bases: list[tuple[tuple[str, ...], Basis]] = [((n,), b) for n, b in self.bases.items()]
        bases += [((), basis) for basis in bases_of(comparison.held)]
        self._parts = [Part(names, line_of(basis)) for names, basis in bases]
        if stated is not None:
            self._parts.append(Part((), stated))
        self._boosted: list[Part] = []  # the predictions of x
        targets = np.vstack([causes, comparison.target])
        self._candidates = _curves(bases) + _products(self.bases, targets, rows)

        lines = self.features
        self.span = Stepwise(rows)
        self.span.add(lines)
        self._require_freedom()
        self.expected: Array | None = None  # of a single cause, by several covariates
        self._with_trees = trees.can_help(self._given, rows)
        self._sums: list[Array] = []  # of the covariates, which predict x and y
        if self._with_trees and len(self._given) > 1:
            fit = RobustFit(lines, comparison.target, rows)
            self._sums = list(fit.predictions(targets[-_MOST_ARMS_WITH_TREES:]))

    @property
    def parts(self) -> list[Part]:
        taken = [(names, term) for names, term in self._candidates if term.taken]
        terms = [Part(names, term.block(0, term.taken)) for names, term in taken]
        return [*self._parts, *terms, *self._boosted]

    @property
    def features(self) -> Array:
        return stacked([part.features for part in self.parts], self._rows)

    def explain_causes(self) -> None:
        for line in self._causes:
            self.span.grow(line, [term for _, term in self._candidates])
        if len(self._causes) < _MOST_ARMS_WITH_TREES:
            for line in self._causes:
                self._add_trees_of(line)
        self._require_freedom()
        if len(self._causes) == 1 and len(self._given) > 1:
            features = self.features
            self.expected = RobustFit(features, self._causes[0], self._rows).coefficients @ features
            self._sums.append(self.expected)

    def explain_outcome(self, others: Sequence[Term] = ()) -> Array:
        """Return the trees' part of y. `others` compete with the covariates' own terms.

        That part is to be taken off y in full. As a covariate it would be shrunk for its noise, and
        some of the common cause would stay.
        """
        target = self._comparison.target
        self.span.grow(target, [*(term for _, term in self._candidates), *others])
        prediction = self._grow_trees(target, self._through_trees_of_x())
        return np.zeros(len(target)) if prediction is None else prediction

    def _add_trees_of(self, cause: Array) -> None:
        prediction = self._grow_trees(cause)
        if prediction is not None:
            features = standardise(prediction)[None]
            self.span.add(features)
            self._boosted.append(Part((), features, by_trees=True))

    def _through_trees_of_x(self) -> Array | float:
        """Return the part of y that x's boosted trees explain.

        y's own trees learn it anew, since the bias is then the product of two separate errors.
        """
        count = len(self._boosted)
        if not count:
            return 0.0
        features = np.vstack([self._causes, self.features])
        fit = RobustFit(features, self._comparison.target, self._rows)
        return fit.coefficients[-count:] @ features[-count:]

    def _grow_trees(self, target: Array, restored: Array | float = 0.0) -> Array | None:
        """Take the nodes that the target needs, and return the boosted trees' prediction."""
        if not self._with_trees or self.span.residuals(target).var() < EXACT:
            return None
        grown = trees.Trees(target, self._given, self._sums, self._rows)
        self._parts += [Part((), node, by_trees=True) for node in grown.take_nodes(self.span)]
        return grown.predicted(self.span, restored)

    def _require_freedom(self) -> None:
        """Refuse an x or a y of which the covariates and the groups leave nothing to compare."""
        comparison, span, causes = self._comparison, self.span, self._causes
        allowed = [*comparison.given, *comparison.held, comparison.group]
        names = listed([column.name for column in allowed if column], 5)
        if span.freedom < len(causes) + _LEAST_FREEDOM:
            raise InputError(f"too few rows are left to compare once {names} are allowed for")
        if span.residuals(comparison.target).var() < EXACT**2:
            y = comparison.y.name
            raise InputError(f"{y!r} follows exactly from {names}, which leaves no effect")
        left = span.residuals(causes)
        if len(left) and np.linalg.eigvalsh(left @ left.T)[0] < EXACT * len(comparison):
            cause = listed([column.name for column in comparison.instruments or [comparison.x]])
            if len(causes) > 1:
                cause += ", or a part of it," if comparison.instruments else ", or one of its arms,"
            raise InputError(
                f"{cause} follows exactly from {names}, so no rows that are alike in those differ "
                "in it; if x was assigned to whole groups, name them with --group, and the periods "
                "with --time if it started in some of them; leave out a covariate only if it is no "
                "cause of y"
            )


def stacked(blocks: Sequence[Array], rows: Rows) -> Array:
    return np.vstack([np.empty((0, rows.count)), *blocks])


def _bases(columns: Sequence[Column], rows: Rows) -> list[Basis]:
    """A number that whole groups share gets only the bends that their count can bear."""
    bases = []
    for column, basis in zip(columns, bases_of(_plainest(columns)), strict=True):
        groups = groups_sharing([column], rows)
        if groups and basis.lines:
            basis = replace(basis, features=basis.features[: 1 + len(groups) // ROWS_PER_BEND])
        bases.append(basis)
    return bases


def _plainest(columns: Sequence[Column]) -> list[Column]:
    """Return the columns with any two values as labels, whose basis is the same and far cheaper."""
    return [
        replace(column, kind="nominal") if len(np.unique(column.values)) == 2 else column
        for column in columns
    ]


def line_of(basis: Basis) -> Array:
    """Return a number's line, or a category's levels."""
    return basis.features[:1] if basis.lines else basis.features


def _curves(bases: Sequence[tuple[tuple[str, ...], Basis]]) -> list[Candidate]:
    """Return each number's bends. An exact square leads them, as many bends would only near it."""
    curved = [(names, basis) for names, basis in bases if basis.lines and len(basis.features) > 1]
    curves = []
    for names, basis in curved:
        features = np.vstack([standardise(basis.features[0] ** 2), basis.features[1:]])
        curves.append((names, Term(features, _CURVE_LEVEL / len(curved), least=FIRST_BENDS + 1)))
    return curves


def _products(bases: dict[str, Basis], targets: Array, rows: Rows) -> list[Candidate]:
    """Return the products of two covariates' lines or levels, which trees would only near."""

    def relation(name: str) -> float:
        return round(float(np.sum((bases[name].features @ targets.T) ** 2)), 3)

    strongest = sorted(bases, key=relation, reverse=True)[:_FACTORS]
    factors = {name: line_of(bases[name]) for name in strongest}
    widest = min(max(rows.freedom // ROWS_PER_BEND, ROWS_PER_BEND), WIDEST)
    pairs = [
        (a, b) for a, b in combinations(factors, 2) if len(factors[a]) * len(factors[b]) <= widest
    ]
    return [
        ((a, b), Term(factors[a], _PRODUCT_LEVEL / len(pairs), factors[b], len(factors[a])))
        for a, b in pairs
    ]
