"""Test a drawn graph: two columns without an edge are independent given what separates them."""

from collections.abc import Collection, Iterator
from itertools import combinations, islice, product

import networkx as nx
import numpy as np

from whichway.analysis.effect.diagram.back_door import marked
from whichway.analysis.rows.between import varies
from whichway.analysis.rows.canonical import canonical_rows
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Array, Column
from whichway.base.errors import listed
from whichway.base.notes import Note
from whichway.base.pair import MIN_ROWS, sampled_rows
from whichway.stats.independence import independence_p_value

_FALSE_ALARM_RATE = 0.01  # for all the missing edges together
_MOST_TESTS = 100  # which take about a second; those at x and y come first
_MOST_ROWS = 2000  # a link that these do not show is too faint to matter
_ROWS_PER_COVARIATE = 12
_LABELS = 3  # of a category, the commonest, which are tested one by one
_NAMED = 8


def notes_on_missing_edges(
    diagram: nx.DiGraph, sample: Sample, ends: Collection[str]
) -> list[Note]:
    """Return a note on the missing edges that the data contradict, or that there are none."""
    claims = list(islice(_claims(diagram, set(sample.names), set(ends)), _MOST_TESTS + 1))
    if len(sample) > _MOST_ROWS:
        sample = sample.take(canonical_rows(sample.columns))
        sample = sample.take(sampled_rows(len(sample), _MOST_ROWS, 0, sample.group))
    tested = []
    for a, b, given in claims[:_MOST_TESTS]:
        p_value = _p_value(sample.only({a, b, *given}), a, b)
        if p_value is not None:
            tested.append((p_value, a, b, given))
    if not tested:
        return []
    count = "1 missing edge" if len(tested) == 1 else f"{len(tested)} missing edges"
    count += (
        " that lie nearest to x and y" if len(claims) > _MOST_TESTS else " that could be tested"
    )
    contradicted = [
        f"{a!r} and {b!r} are related" + (f" given {listed(given, 4)}" if given else "")
        for p_value, a, b, given in sorted(tested)
        if p_value * len(tested) < _FALSE_ALARM_RATE
    ]
    if not contradicted:
        return [Note("graph agrees", f"The data agree with the graph's {count}.")]
    more = f"; and {len(contradicted) - _NAMED} more" if len(contradicted) > _NAMED else ""
    text = (
        f"The data contradict {len(contradicted)} of the graph's {count}: "
        f"{'; '.join(contradicted[:_NAMED])}{more}. Add those edges or a common cause, since the "
        "right covariates may then be others."
    )
    return [Note("graph contradicted", text)]


def _claims(
    diagram: nx.DiGraph, names: set[str], ends: set[str]
) -> Iterator[tuple[str, str, list[str]]]:
    """Yield each pair that the graph calls independent, with the columns that make it so."""
    if not nx.is_directed_acyclic_graph(diagram):
        return
    selected = marked(diagram, "selected")
    open_ends = {
        name for *link, directed in diagram.edges(data="directed") if not directed for name in link
    }
    measured = [name for name in diagram if name in names]
    for a, b in sorted(combinations(measured, 2), key=lambda pair: -len(ends.intersection(pair))):
        given = nx.find_minimal_d_separator(
            diagram, a, b, included=selected, restricted={*measured, *selected}
        )
        # Where an open edge meets a common neighbour, the graph does not say if that separates.
        shared = set(nx.all_neighbors(diagram, a)) & set(nx.all_neighbors(diagram, b))
        if given is not None and shared & open_ends <= given:
            yield a, b, sorted(given - selected)


def _p_value(sample: Sample, a: str, b: str) -> float | None:
    sample = sample.take(~np.isnan([column.values for column in sample.columns]).any(axis=0))
    given = [column for column in sample.columns if column.name not in (a, b)]
    if len(sample) < MIN_ROWS + _ROWS_PER_COVARIATE * len(given):
        return None
    if not all(varies(sample[name], sample.group) for name in (a, b)):
        return None
    p_values = [
        independence_p_value(first, second, given, sample.group)
        for first, second in product(_as_numbers(sample[a]), _as_numbers(sample[b]))
    ]
    return min(p_values) * len(p_values)


def _as_numbers(column: Column) -> list[Array]:
    if column.kind != "nominal":
        return [column.standardised]
    labels, counts = np.unique(column.values, return_counts=True)
    return [1.0 * (column.values == each) for each in labels[np.argsort(-counts)[:_LABELS]]]
