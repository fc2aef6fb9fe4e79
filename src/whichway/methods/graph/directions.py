"""How firmly the data hold an edge's direction: the graph's lead over its best rival without it."""

from collections.abc import Iterator, Sequence
from math import inf

from whichway.methods.graph.scores import Scores, bits, members
from whichway.methods.graph.search import Order, Search, edges_of


def leads(search: Search, order: Order) -> dict[tuple[int, int], float]:
    """For each edge, in nats. It is infinite where the user's knowledge rules out the reverse."""
    parents = search.parents(order)
    found = dict.fromkeys(edges_of(parents), inf)
    for rival in _rivals(search, order, parents):
        lead = _lead(search.scores, parents, rival)
        for cause, effect in found:
            if rival[cause] >> effect & 1:
                found[cause, effect] = min(found[cause, effect], lead)
    return found


def _rivals(search: Search, order: Order, parents: list[int]) -> Iterator[list[int]]:
    """Graphs that turn an edge round: alone, or along with those that must turn with it."""
    for cause, effect in edges_of(parents):
        if not search.constraints.allowed[cause] >> effect & 1:
            continue
        for other in search.reversals(order, cause, effect):
            rival = search.parents(other)
            rival[cause] |= 1 << effect
            yield rival
        if twin := search.twin(order, cause, effect):
            yield twin[0]


def _lead(scores: Scores, parents: Sequence[int], rival: Sequence[int]) -> float:
    changed = [at for at, own in enumerate(parents) if own != rival[at]]
    if all(any(scores.exact(at, each[at]) for at in changed) for each in (parents, rival)):
        return 0.0  # a formula that can be solved either way: only rounding error would decide
    among = bits(each for at in changed for each in (at, *members(parents[at] | rival[at])))
    return sum(
        scores.gain(at, parents[at], among)
        - scores.gain(at, rival[at], among)
        - scores.edge_cost * (parents[at].bit_count() - rival[at].bit_count())
        for at in changed
    )
