"""Confirm a link in a panel with lags, where a plain fit within groups finds false ones.

A group's mean holds its future, so in short groups one true link shows faintly as the others too
(Nickell, 1981). It never makes a link between unrelated columns. So the strongest link needs only
a test within groups, and any other needs the instrumented test, which is unbiased but weaker.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from whichway.base.column import Array, Column
from whichway.stats.additive.basis import Basis, normal_scores
from whichway.stats.panel import Groups, instrumented_test, within_test

Link = tuple[Column, Column]  # a cause, which may be a past value, and its effect

# Instruments have far less power. The bias echoes a link at about a tenth of its evidence, so a
# link with a third of its strongest neighbour's needs only the milder of these p-values from them.
_ECHO, _STRICT, _MILD = 1 / 3, 0.002, 0.05
_SPANNED = 1e-6  # a singular value of features that the others span
_TARGET_FEATURES = 20  # of a category; each costs a pass over the rows
_ROWS_PER_FEATURE = 15  # with fewer, only the smoothest features of the other causes are given


def echo_levels(evidence: Mapping[Link, float]) -> dict[Link, float]:
    """Return the instrumented p-value that each link needs, if it could be an echo.

    The strongest link between two sets of columns that nothing else joins cannot be one.
    """
    joined: dict[str, set[str]] = {}  # the columns that stronger links lead to from each
    strongest: dict[str, float] = {}
    levels = {}
    for link in sorted(evidence, key=evidence.__getitem__, reverse=True):
        cause, effect = (column.past_of or column.name for column in link)
        neighbour = max(strongest.setdefault(end, evidence[link]) for end in (cause, effect))
        if effect in joined.get(cause, ()):
            levels[link] = _MILD if evidence[link] > _ECHO * neighbour else _STRICT
        both = joined.get(cause, {cause}) | joined.get(effect, {effect})
        joined.update(dict.fromkeys(both, both))
    return levels


@dataclass(frozen=True, kw_only=True)
class Panel:
    """Tests of a link within groups. Each takes the rows that are complete for it."""

    group: np.ndarray
    time: Column | None
    exogenous: Collection[Column]  # those that no earlier noise can move, such as the time
    recorded: Mapping[Column, Basis]  # of the columns as they were recorded
    within: Mapping[Column, Basis]  # these may also be measured from a group's mean

    def confirms(
        self, link: Link, others: Sequence[Column], level: float, echo_level: float | None = None
    ) -> bool:
        """Return whether the link holds given the `others`, at these p-values."""
        rows = np.flatnonzero(~np.isnan([each.values for each in (*link, *others)]).any(axis=0))
        if self.time:
            rows = rows[np.argsort(self.time.values[rows], kind="stable")]
        if self._within_p(link, others, rows) > level:
            return False
        return echo_level is None or self._instrumented_p(link, others, rows) <= echo_level

    def _within_p(self, link: Link, others: Sequence[Column], rows: np.ndarray) -> float:
        (cause, effect), groups = link, Groups(self.group[rows])
        block = _features(self.within, [cause], rows)
        given = _features(self.within, others, rows, _most_features(groups, others))
        targets = [_target(self.within, effect, rows)]
        if effect.kind != "nominal":  # ranks serve where a few groups have far larger values
            targets.append(normal_scores(effect.values[rows])[None])
        return min(within_test(target, block, given, groups) for target in targets)

    def _instrumented_p(self, link: Link, others: Sequence[Column], rows: np.ndarray) -> float:
        """What is measured from a group's mean holds the future, and is no instrument."""
        (cause, effect), groups = link, Groups(self.group[rows])
        most = _most_features(groups, others)
        given = _features(self.recorded, [c for c in others if c not in self.exogenous], rows, most)
        fixed = _features(self.recorded, [c for c in others if c in self.exogenous], rows, most)
        block = _features(self.recorded, [cause], rows)
        target = _target(self.recorded, effect, rows)
        if len(target) == 1:  # test the one curve that fits, and not any curve
            design = groups.within(np.concatenate([block, given, fixed]))
            weights = np.linalg.lstsq(design.T, target.T, rcond=_SPANNED)[0]
            block = weights[: len(block)].T @ block
        return instrumented_test(target, block, given, groups, exogenous=fixed)


def _most_features(groups: Groups, others: Sequence[Column]) -> int:
    return max(groups.freedom // (_ROWS_PER_FEATURE * max(len(others), 1)), 1)


def _features(
    bases: Mapping[Column, Basis],
    columns: Sequence[Column],
    rows: np.ndarray,
    most: int | None = None,
) -> Array:
    """Return at most `most` features of each number, and all of each category's."""
    blocks = [np.empty((0, len(rows)))]
    for column in columns:
        basis = bases[column]
        blocks.append(basis.features[:most, rows] if basis.lines else basis.features[:, rows])
    return np.concatenate(blocks)


def _target(bases: Mapping[Column, Basis], effect: Column, rows: np.ndarray) -> Array:
    if effect.kind == "nominal":
        return bases[effect].features[:_TARGET_FEATURES, rows]
    return effect.values[rows][None] / np.nanmax(np.abs(effect.values))  # or squares may overflow
