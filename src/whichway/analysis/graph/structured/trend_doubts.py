"""Edges that a series alone could explain, where the search was not given the past."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from whichway.analysis.graph.search.discover import Edge
from whichway.analysis.graph.structured.seasons import seasons
from whichway.analysis.rows.canonical import canonical_sample
from whichway.analysis.rows.sample import Sample
from whichway.analysis.rows.serial import find_serial
from whichway.base.column import Array, Column
from whichway.base.pair import MIN_ROWS, Pair
from whichway.base.ties import ranks
from whichway.stats.additive.basis import basis_of
from whichway.stats.panel import FEW_GROUPS, Groups, within_test

TRENDS = "trends in time could explain it"
NEIGHBOURS = "the rows' order could explain it"
_LEVEL = 0.01
_SERIAL = 2.3  # standard errors of a column's correlation with its last value, or with time
_ROWS_PER_FEATURE = 10  # a short series is given only the smoothest features
_EXAMPLES = 5


def doubted_for_trends(edges: Sequence[Edge], sample: Sample) -> tuple[list[Edge], list[str]]:
    """Take the arrow from each edge that does not hold once the sample's time is allowed for."""
    assert sample.time
    name, trends = sample.time.name, _Trends(sample)
    doubtful = [
        edge
        for edge in edges
        if name not in (edge.cause, edge.effect)
        and trends.could_explain(edge, [e.cause for e in edges if e.effect == edge.effect])
    ]
    if not doubtful:
        return list(edges), []
    note = (
        f"Trends in {name!r} could explain the edges between {_listed(doubtful)}, so they have no "
        "arrow. To judge them given the past, add --lags 1."
    )
    opened = {e: e._replace(directed=False, probability=0.5, doubt=TRENDS) for e in doubtful}
    return [opened.get(edge, edge) for edge in edges], [note]


def doubted_for_order(edges: Sequence[Edge], sample: Sample) -> tuple[list[Edge], list[str]]:
    """Without a time, the file's order of rows changes no edge, but may put it in doubt."""
    sample, doubtful = sample.take(np.argsort(sample.places)), []
    if sample.group:
        sample = sample.take(np.argsort(sample.group.values, kind="stable"))
    for edge in edges:
        # A file that is sorted by some cause is harmless once that cause is taken into account.
        pair = edge.cause, edge.effect
        causes = sorted({each.cause for each in edges if each.effect in pair} - {*pair})
        ends = [sample[name] for name in pair] + ([sample.group] if sample.group else [])
        if _in_doubt(ends) and _in_doubt(ends + [sample[name] for name in causes]):
            doubtful.append(edge)
    if not doubtful:
        return list(edges), []
    note = (
        "The rows form a series or groups: neighbouring rows resemble each other, which alone "
        "could explain the edges "
        f"between {_listed(doubtful)}. Do not trust them. If the rows are in time order, add "
        "--lags 1. If several belong to one subject or batch, name its column with --group."
    )
    return [e._replace(doubt=NEIGHBOURS) if e in doubtful else e for e in edges], [note]


class _Trends:
    """Tests of edges given a curve in time, the seasons, and in a long series the last values."""

    def __init__(self, sample: Sample) -> None:
        sample = canonical_sample(sample)
        assert sample.time
        labels = sample.group.values if sample.group else np.zeros(len(sample))
        order = np.lexsort((sample.time.values, labels))
        self.sample, self.labels = sample.take(order), labels[order]
        self.features = cache(lambda name: basis_of(self.sample[name]).features)
        self.time = sample.time.take(order)
        self.calendar = [basis_of(each).features for each in (self.time, *seasons(self.sample))]

    def could_explain(self, edge: Edge, causes: Sequence[str]) -> bool:
        ends, others = (edge.cause, edge.effect), sorted({*causes} - {edge.cause})
        known = ~np.isnan([self.sample[name].values for name in (*ends, *others)]).any(axis=0)
        rows = np.flatnonzero(known)
        if len(rows) < MIN_ROWS:
            return False
        given = [each[:, rows] for each in (*self.calendar, *map(self.features, others))]
        if len(np.unique(self.labels[rows])) < FEW_GROUPS:  # among more, the test allows for walks
            if not all(self._is_serial(name, rows) for name in ends):
                return False
            follows = np.diff(self.labels[rows]) == 0
            last = [self.features(name)[:, rows[:-1][follows]] for name in ends]
            given, rows = [each[:, 1:][:, follows] for each in given] + last, rows[1:][follows]
        elif not all(self._trends(name, rows) for name in ends):
            return False
        most = max(len(rows) // (_ROWS_PER_FEATURE * len(given)), 1)
        curves = [
            each[: most * (2 if at < len(self.calendar) else 1)] for at, each in enumerate(given)
        ]
        groups = Groups(self.labels[rows])
        return all(
            within_test(self._target(y, rows), self.features(x)[:, rows], np.vstack(curves), groups)
            > _LEVEL / 2
            for x, y in (ends, ends[::-1])
        )

    def _target(self, name: str, rows: np.ndarray) -> Array:
        return self.features(name)[: None if self.sample[name].kind == "nominal" else 1, rows]

    def _is_serial(self, name: str, rows: np.ndarray) -> bool:
        rank = Groups(self.labels[rows]).within(ranks(self.sample[name].values[rows]))
        follows = abs(rank[1:] @ rank[:-1]) > _SERIAL * (rank @ rank) / np.sqrt(len(rows))
        return bool(follows) or self._trends(name, rows)

    def _trends(self, name: str, rows: np.ndarray) -> bool:
        target, groups = self._target(name, rows), Groups(self.labels[rows])
        return any(
            within_test(target, each[:, rows], each[:0, rows], groups) < _LEVEL
            for each in self.calendar
        )


def _in_doubt(columns: list[Column]) -> bool:
    """Whether the first two columns may be unrelated series, given the rest."""
    complete = ~np.isnan([column.values for column in columns]).any(axis=0)
    if complete.sum() < MIN_ROWS:
        return False
    x, y, *given = (column.take(complete) for column in columns)
    given = [each for each in given if np.ptp(each.values)]
    serial = find_serial(Pair((x, y), tuple(given)))
    return serial is not None and serial.could_explain


def _listed(edges: Sequence[Edge]) -> str:
    shown = "; ".join(f"{edge.cause!r} and {edge.effect!r}" for edge in edges[:_EXAMPLES])
    return shown + f"; and {len(edges) - _EXAMPLES} more" * (len(edges) > _EXAMPLES)
