"""Columns that are constant within groups, such as sex or a treatment, are judged between them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from whichway.analysis.describe.usable import fault
from whichway.analysis.graph.knowledge import Knowledge
from whichway.analysis.graph.search.column_set import ColumnSet
from whichway.analysis.graph.search.discover import Edge, edges_found
from whichway.analysis.graph.search.orders import Constraints, Search
from whichway.analysis.graph.search.scores import Scores
from whichway.analysis.rows.between import BETWEEN_GROUPS, group_means, varies
from whichway.analysis.rows.canonical import canonical, canonical_sample
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column
from whichway.base.errors import listed
from whichway.base.notes import Note
from whichway.base.pair import MIN_ROWS
from whichway.stats.additive.basis import basis_of
from whichway.stats.panel import Groups, within_test

TOO_FEW_GROUPS = "too few groups"  # the kind of a note
# In the real tables with subjects, a constant column is the earlier in 224 of the 269 pairs of
# known order that it makes with a varying one.
CONSTANT_FIRST = 0.83
_DIRECT = 0.01  # the p-value that an effect needs beyond what its causes within groups carry
_ROUNDING = 1e-6  # standard deviations: group means that differ less are equal


def constant_in_groups(sample: Sample) -> list[str]:
    """Return the names of the columns that have one value in each group."""
    return [each.name for each in sample.columns if sample.group and not varies(each, sample.group)]


def rows_used(sample: Sample) -> int:
    """Return how many rows a graph is found from. A group's mean uses all of its rows."""
    return len(sample if constant_in_groups(sample) else sample.comparable())


def edges_between(
    sample: Sample,
    constant: Collection[str],
    knowledge: Knowledge,
    within: Sequence[Edge],
    *,
    origin: str,
) -> tuple[list[Edge], list[Note]]:
    """Return the edges of the `constant` columns, from a search on the groups' means.

    A constant column comes before a varying one unless the user says otherwise. The edges
    `within` groups are kept in the search, so that the whole graph is acyclic.
    """
    plain = canonical_sample(replace(sample, past=()))
    assert plain.group
    means = [group_means(each, plain.group) for each in plain.columns]
    means = [each for each in means if not fault(each) and np.nanstd(each.values) > _ROUNDING]
    means_of = {column.name: column for column in means}
    judged = sorted(set(means_of) & set(constant)) if len(means) > 1 else []
    notes = _notes(plain.group, judged, sorted(set(constant) - set(judged)))
    if not judged:
        return [], notes

    means = canonical(means)
    names = [column.name for column in means]
    varying = ColumnSet.of(at for at, name in enumerate(names) if name not in constant)
    known = knowledge.constraints(names)
    joint = _with_edges_within(knowledge, within, names, varying)
    found, _ = edges_found(Search(Scores(means), joint), origin=origin)
    edges = []
    for edge in found:
        cause, effect = names.index(edge.cause), names.index(edge.effect)
        if cause in varying and effect in varying:
            continue
        causes = [each.cause for each in within if each.effect == edge.effect and each.directed]
        chosen = cause not in joint.forced[effect]
        testable = chosen and causes and not sample.past
        if testable and _direct_p(plain, means_of[edge.cause], edge.effect, causes) > _DIRECT:
            continue
        free = cause not in known.earlier[effect] and effect in known.allowed[cause]
        if effect in varying and free and chosen:
            edge = edge._replace(probability=CONSTANT_FIRST)
        edges.append(edge)
    return edges, notes


def _notes(group: Column, judged: list[str], unjudged: list[str]) -> list[Note]:
    count, notes = len(np.unique(group.values)), []
    if unjudged:
        text = (
            f"No edge could be judged for {listed(unjudged, 8)}, with one value for each "
            f"{group.name!r}. That needs {MIN_ROWS} groups with a value, and several for "
            f"each label; there are {count:,} groups."
        )
        notes.append(Note(TOO_FEW_GROUPS, text, columns=unjudged))
    if judged:
        text = (
            f"The edges of {listed(judged, 8)}, with one value for each {group.name!r}, were "
            f"judged on the means of the {count:,} groups."
        )
        notes.append(Note(BETWEEN_GROUPS, text, columns=judged))
    return notes


def _with_edges_within(
    knowledge: Knowledge, within: Sequence[Edge], names: list[str], varying: ColumnSet
) -> Constraints:
    """Require the edges within groups, and let only knowledge put a varying column first."""
    known = knowledge.constraints(names)
    constant = [at for at in range(len(names)) if at not in varying]
    # An open edge could close a cycle only through a varying column that precedes a constant one.
    precedes = any((known.earlier[at] | known.forced[at]) & varying for at in constant)
    same_step = [edge for edge in within if not edge.lag]
    kept = [(edge.cause, edge.effect) for edge in same_step if edge.directed or precedes]
    joint = replace(knowledge, require=(*knowledge.require, *kept)).constraints(names)
    allowed = list(joint.allowed)
    for at in constant:
        allowed[at] = allowed[at] - (varying - joint.earlier[at] - joint.forced[at])
    return replace(joint, allowed=allowed)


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
