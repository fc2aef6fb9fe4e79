"""Edges that a series alone could explain, where the search was not given the past."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichway.analysis.graph.search.discover import Edge
from whichway.analysis.rows.canonical import canonically_ordered
from whichway.analysis.rows.periods import time_alone_could_explain
from whichway.analysis.rows.sample import Sample
from whichway.analysis.rows.serial import SERIAL, find_serial
from whichway.base.notes import Note
from whichway.base.pair import MIN_ROWS, Pair
from whichway.stats.independence import are_independent

TRENDS = "trends in time could explain it"
NEIGHBOURS = "the rows' order could explain it"
_FALSE_ALARM_RATE = 0.01
_EXAMPLES = 5


def doubted_for_serial_rows(edges: Sequence[Edge], sample: Sample) -> tuple[list[Edge], list[Note]]:
    """With a time, such an edge loses its arrow. The file's order alone only puts it in doubt."""
    if sample.time:  # or the file's order of groups and of equal times would matter
        sample = canonically_ordered(sample)
    doubtful = [edge for edge in edges if _is_doubtful(edge, edges, sample)]
    if not doubtful:
        return list(edges), []
    if sample.time:
        changed = {e: e._replace(directed=False, probability=0.5, doubt=TRENDS) for e in doubtful}
        text = (
            f"Trends in {sample.time.name!r} could explain the edges between {_listed(doubtful)}, "
            "so they have no arrow. To judge them given the past, add --lags 1."
        )
    else:
        changed = {edge: edge._replace(doubt=NEIGHBOURS) for edge in doubtful}
        text = (
            "The rows form a series or groups: neighbouring rows resemble each other, which alone "
            f"could explain the edges between {_listed(doubtful)}. Do not trust them. If the rows "
            "are in time order, add --lags 1. If several belong to one subject or batch, name its "
            "column with --group."
        )
    names = sorted({name for edge in doubtful for name in (edge.cause, edge.effect)})
    return [changed.get(edge, edge) for edge in edges], [Note(SERIAL, text, columns=names)]


def _is_doubtful(edge: Edge, edges: Sequence[Edge], sample: Sample) -> bool:
    ends = [edge.cause, edge.effect]
    if sample.time and sample.time.name in ends:
        return False
    if not _could_be_unrelated(sample, ends):
        return False
    # A file that is sorted by some cause is harmless once that cause is taken into account.
    causes = sorted({each.cause for each in edges if each.effect in ends} - set(ends))
    return not causes or _could_be_unrelated(sample, ends + causes)


def _could_be_unrelated(sample: Sample, names: list[str]) -> bool:
    """Return whether the first two columns may be unrelated series, given the rest."""
    complete = ~np.isnan([sample[name].values for name in names]).any(axis=0)
    sample = sample.only(names).take(complete).comparable()
    if len(sample) < MIN_ROWS:
        return False
    x, y, *given = (sample[name] for name in names)
    if not np.ptp(x.values) or not np.ptp(y.values):
        return False
    varying = tuple(each for each in given if np.ptp(each.values))
    pair = Pair((x, y), varying, group=sample.group, time=sample.time, places=sample.places)
    if time_alone_could_explain(pair):
        return True
    if pair.time and varying:
        # Another series only hints at the time, and would leave a part of a shared trend.
        pair = replace(pair, given=(*varying, pair.time))
        if are_independent(pair.x, pair.y, pair.given, pair.group, level=_FALSE_ALARM_RATE):
            return True
    serial = find_serial(pair)
    return serial is not None and serial.could_explain


def _listed(edges: Sequence[Edge]) -> str:
    shown = [f"{edge.cause!r} and {edge.effect!r}" for edge in edges[:_EXAMPLES]]
    if len(edges) > _EXAMPLES:
        shown.append(f"and {len(edges) - _EXAMPLES} more")
    return "; ".join(shown)
