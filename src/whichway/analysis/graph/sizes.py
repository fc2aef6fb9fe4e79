"""The size of each edge: what a step in its cause does, with the other causes held fixed.

The step is a standard deviation, or for a cause with two values, from the lower to the higher.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from whichway.analysis.graph.search.discover import Edge
from whichway.analysis.graph.structured.between_groups import constant_in_groups
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column, folded
from whichway.base.notes import Note
from whichway.base.pair import MIN_ROWS
from whichway.stats.additive.regression import LeastSquares
from whichway.stats.shape import shape_of
from whichway.stats.treatment import deviation

_YES = ("yes", "y", "true")
_EXACT = 1e-9  # the share of a cause's variance that rounding leaves, if the others determine it


class Size(NamedTuple):
    value: float = np.nan  # in the effect's units; labels without an order have none
    turns: bool = False  # whether the effect both rises and falls, so that a slope says little


def sizes_of(edges: Sequence[Edge], sample: Sample) -> list[Size]:
    """Return the slope of a straight line for each edge, beside curves for the other causes."""
    columns = {(c.past_of or c.name, c.lag): c for c in (*sample.columns, *sample.past)}
    constant, sizes = set(constant_in_groups(sample)), {}
    with threadpool_limits(1):  # the matrices are too narrow for threads to pay
        for name in {edge.effect for edge in edges}:
            into = [edge for edge in edges if edge.effect == name]
            causes = [columns[edge.cause, edge.lag] for edge in into]
            held = [c for c in sample.past if c.past_of == name and c not in causes]
            held += [sample.time] if sample.past and sample.time else []
            used = [sample[name], *causes, *held]
            rows = ~np.isnan([column.values for column in used]).any(axis=0)
            # A whole column keeps the curves that were made for it as another effect's cause.
            effect, *parents = used if rows.all() else [column.take(rows) for column in used]
            group = sample.group and sample.group.take(rows)
            for edge, whole, cause in zip(into, causes, parents, strict=False):
                others = [each for each in parents if each is not cause]
                within = None if constant & {edge.cause, name} else group
                size = _size(cause, effect, others, within)
                sizes[edge[:2], edge.lag] = size._replace(value=size.value * _step(whole))
    return [sizes[edge[:2], edge.lag] for edge in edges]


def on_labelled_sizes(edges: Sequence[Edge], sizes: Sequence[Size], sample: Sample) -> list[Note]:
    """Return a note on which of two labels is the higher, which the sign of a size depends on."""
    sized = [edge for edge, size in zip(edges, sizes, strict=True) if not np.isnan(size.value)]
    ends = {name for edge in sized for name in (edge.cause, edge.effect)}
    steps = {
        column.name: f"{column.name!r} from {column.levels[0]!r} to {column.levels[1]!r}"
        for column in sample.columns
        if column.name in ends and len(column.levels) == 2 and folded(column.levels[1]) not in _YES
    }
    if not steps:
        return []
    return [Note("sizes of labels", f"The sizes take {'; '.join(steps.values())}.", columns=steps)]


def _step(cause: Column) -> float:
    present = cause.take(~np.isnan(cause.values))
    levels = np.unique(present.values)
    return float(np.ptp(levels)) if len(levels) == 2 else deviation(present)


def _size(cause: Column, effect: Column, others: Sequence[Column], group: Column | None) -> Size:
    """Return the slope for one unit of the cause."""
    ends, rows = (cause, effect), len(cause.values)
    if rows < MIN_ROWS or any(_has_no_order(each) or not np.ptp(each.values) for each in ends):
        return Size()
    fit = LeastSquares(others, rows, group)
    left = fit.residuals(cause.standardised)
    if left @ left < _EXACT * rows:
        return Size()
    slope = left @ effect.standardised / (left @ left) * deviation(effect) / deviation(cause)
    return Size(float(slope), shape_of(cause, effect, fit)[0] == "both")


def _has_no_order(column: Column) -> bool:
    return column.kind == "nominal" and len(column.levels) != 2
