"""Columns that are constant within groups, such as sex or a treatment, are judged between them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from whichway.analysis.describe.usable import fault
from whichway.analysis.graph.knowledge import Knowledge
from whichway.analysis.graph.search.column_set import ColumnSet
from whichway.analysis.graph.search.discover import Edge, edges_found
from whichway.analysis.graph.search.orders import Search
from whichway.analysis.graph.search.scores import Scores
from whichway.analysis.graph.structured.row_scores import canonical_sample
from whichway.analysis.rows.canonical import canonical
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column
from whichway.base.errors import listed
from whichway.base.pair import MIN_ROWS
from whichway.stats.additive.basis import basis_of
from whichway.stats.panel import Groups, within_test

# In the real tables with subjects, a constant column is the earlier in 224 of the 269 pairs of
# known order that it makes with a varying one.
CONSTANT_FIRST = 0.83
_DIRECT = 0.01  # the p-value that an effect needs beyond what its causes within groups carry
_ROUNDING = 1e-6  # standard deviations: group means that differ less are equal


def constant_in_groups(sample: Sample) -> list[str]:
    """Return the names of the columns that have one value in each group."""
    return [each.name for each in sample.columns if sample.group and not varies(each, sample.group)]


def varies(column: Column, group: Column | None) -> bool:
    """Whether the column takes two values in some group, or without groups at all."""
    seen = ~np.isnan(column.values)
    values, labels = column.values[seen], group.values[seen] if group else np.zeros(seen.sum())
    order = np.argsort(labels)
    return bool(((np.diff(labels[order]) == 0) & (np.diff(values[order]) != 0)).any())


def edges_between(
    sample: Sample,
    constant: Collection[str],
    knowledge: Knowledge,
    within: Sequence[Edge],
    *,
    origin: str,
) -> tuple[list[Edge], list[str]]:
    """Return the edges of the `constant` columns, from a search on the groups' means.

    A constant column comes before a varying one unless the user says otherwise. The edges
    `within` groups are kept in the search, so that the whole graph is acyclic.
    """
    assert sample.group
    plain = canonical_sample(replace(sample, past=()))
    assert plain.group
    means = [_group_means(each, plain.group, each.name in constant) for each in plain.columns]
    means = [each for each in means if not fault(each) and np.nanstd(each.values) > _ROUNDING]
    judged = sorted({column.name for column in means} & {*constant}) if len(means) > 1 else []
    count, notes = len(np.unique(sample.group.values)), []
    if rest := sorted({*constant} - {*judged}):
        notes.append(
            f"No edge could be judged for {listed(rest, 8)}, with one value for each "
            f"{sample.group.name!r}. That needs {MIN_ROWS} groups with a value, and several for "
            f"each label; there are {count:,} groups."
        )
    if not judged:
        return [], notes
    notes.append(
        f"The edges of {listed(judged, 8)}, with one value for each {sample.group.name!r}, were "
        f"judged on the means of the {count:,} groups."
    )

    means_by_group, means = {column.name: column for column in means}, canonical(means)
    names = [column.name for column in means]
    known = knowledge.constraints(names)
    varying = ColumnSet.of(at for at, name in enumerate(names) if name not in constant)
    # An open edge could close a cycle only through a varying column that precedes a constant one.
    precedes = any(
        (known.earlier[at] | known.forced[at]) & varying
        for at in range(len(names))
        if at not in varying
    )
    same_step = [(e.cause, e.effect) for e in within if not e.lag and (e.directed or precedes)]
    joint = replace(knowledge, require=(*knowledge.require, *same_step)).constraints(names)
    allowed = [
        may if at in varying else may - (varying - joint.earlier[at] - joint.forced[at])
        for at, may in enumerate(joint.allowed)
    ]
    edges = []
    for edge in edges_found(Search(Scores(means), replace(joint, allowed=allowed)), origin=origin)[
        0
    ]:
        cause, effect = names.index(edge.cause), names.index(edge.effect)
        if cause in varying and effect in varying:
            continue
        causes = [each.cause for each in within if each.effect == edge.effect and each.directed]
        chosen = cause not in joint.forced[effect]
        testable = chosen and causes and not sample.past
        if testable and _direct_p(plain, means_by_group[edge.cause], edge.effect, causes) > _DIRECT:
            continue
        free = cause not in known.earlier[effect] and effect in known.allowed[cause]
        if effect in varying and free and chosen:
            edge = edge._replace(probability=CONSTANT_FIRST)
        edges.append(edge)
    return edges, notes


def _direct_p(sample: Sample, constant: Column, effect: str, causes: Sequence[str]) -> float:
    """Return the p-value for a link from a constant column to the levels of a varying one.

    Groups' levels are often related, so a curve fitted between them is biased, and leaves a false
    direct effect. Here the curves are fitted within groups (Hausman and Taylor, 1981).
    """
    assert sample.group
    labels = sample.group.values.astype(int)
    values = [constant.values[labels], *(sample[name].values for name in (effect, *causes))]
    rows = ~np.isnan(values).any(axis=0)
    if sample[effect].kind == "nominal" or len(np.unique(labels[rows])) < MIN_ROWS:
        return 0.0  # nothing speaks against the edge
    groups, target = Groups(labels[rows]), sample[effect].values[rows]
    features = np.vstack([basis_of(sample[name]).features[:, rows] for name in causes])
    # The cut drops the features that hardly vary within groups, whose weights would be wild.
    weights = np.linalg.lstsq(groups.within(features).T, target, rcond=0.1)[0]
    levels = groups.means(target - weights @ features)[None]
    block = basis_of(constant).features[:, np.unique(labels[rows])]
    return within_test(levels, block, block[:0], Groups(np.zeros(len(groups))))


def _group_means(column: Column, group: Column, constant: bool) -> Column:
    """A category that varies within groups has no mean, and gives the share of its commonest."""
    groups, seen = Groups(group.values), ~np.isnan(column.values)
    values = np.where(seen, column.values, 0)
    if not constant:
        values = 1.0 * (column.values == 0) if column.kind == "nominal" else values
        column = replace(column, kind="continuous")
    counts = groups.sums(1.0 * seen)
    return replace(column, values=groups.sums(values) / np.where(counts > 0, counts, np.nan))
