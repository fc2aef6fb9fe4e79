"""All that a search found out about a table, as plain values. Directions are learnt from these."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whichway.analysis.graph.search.column_set import EMPTY, ColumnSet, Parents, edges_of
from whichway.analysis.graph.search.doubts import doubts_about
from whichway.analysis.graph.search.leads import Leads, leads_of
from whichway.analysis.graph.search.orders import Order, Search
from whichway.base.column import Array, Column

Pairing = tuple[int, int]  # cause and effect, by their numbers


@dataclass(frozen=True, eq=False, kw_only=True)
class Findings:
    columns: Sequence[Column]
    order: Order  # the best one
    parents: Parents
    settled: np.ndarray  # [a, b]: the user's knowledge rules out b -> a, and not a -> b
    evidence: dict[Pairing, float]  # the nats that each edge adds to the effect's other parents
    leads: Leads
    alone: dict[Pairing, float]  # the gain of each edge without other parents, in both directions
    gains: list[float]  # of each column, from all its parents
    residuals: list[Array]  # of each column, with NaN in the rows that its term could not use
    doubts: dict[Pairing, str]

    @cached_property
    def arrows(self) -> np.ndarray:
        """[a, b]: the best graph has a -> b."""
        return np.array([[a in own for own in self.parents] for a in range(len(self.parents))])


def findings_of(search: Search, orders: Sequence[Order], nodes: int) -> Findings:
    """About the first `nodes` columns. Any others are their past, which needs no directing."""
    scores, known, kept = search.scores, search.constraints, ColumnSet.of(range(nodes))
    whole = search.parents(orders[0])[:nodes]
    parents = [own & kept for own in whole]
    edges = edges_of(parents)
    leads = {edge: lead for edge, lead in leads_of(search, orders).items() if edge in edges}
    residuals = []
    for at, own in enumerate(whole):
        residuals.append(np.full(scores.rows, np.nan))
        residuals[-1][scores.complete(own.plus(at))] = scores.residuals(at, own)[0]
    ruled_out = np.array(
        [[a in known.earlier[b] or b not in known.allowed[a] for b in kept] for a in kept]
    )
    return Findings(
        columns=scores.columns[:nodes],
        order=[at for at in orders[0] if at in kept],
        parents=parents,
        settled=ruled_out & ~ruled_out.T,
        evidence={(a, b): scores.edge_evidence(b, whole[b], a) for a, b in edges},
        leads=leads,
        alone={
            (a, b): scores.gain(b, EMPTY.plus(a)) for edge in edges for a, b in (edge, edge[::-1])
        },
        gains=[scores.gain(at, own) for at, own in enumerate(whole)],
        residuals=residuals,
        doubts=doubts_about(scores, whole, leads),
    )
