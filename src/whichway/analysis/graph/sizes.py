"""The size of each edge: what a standard deviation of its cause does, with the others fixed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from whichway.analysis.graph.search.discover import Edge
from whichway.analysis.graph.structured.between_groups import constant_in_groups
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column
from whichway.base.pair import MIN_ROWS
from whichway.stats.additive.regression import LeastSquares
from whichway.stats.shape import shape_of
from whichway.stats.treatment import deviation

_EXACT = 1e-9  # the share of a cause's variance that rounding leaves, if the others determine it


class Size(NamedTuple):
    value: float = np.nan  # in the effect's units; labels without an order have none
    turns: bool = False  # whether the effect both rises and falls, so that a slope says little


def sizes_of(edges: Sequence[Edge], sample: Sample) -> list[Size]:
    """Return the slope of a straight line for each edge, beside curves for the other causes."""
    columns = {(c.past_of or c.name, c.lag): c for c in (*sample.columns, *sample.past)}
    constant, sizes = {*constant_in_groups(sample)}, {}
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
                spread = deviation(whole.take(~np.isnan(whole.values)))
                sizes[edge[:2], edge.lag] = size._replace(value=size.value * spread)
    return [sizes[edge[:2], edge.lag] for edge in edges]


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
