"""Direct the edges of a finished search with what their names say. No edge is added or removed."""

from collections.abc import Sequence

import networkx as nx
from scipy.special import expit, logit

from whichway.analysis.graph.knowledge import Knowledge
from whichway.analysis.graph.names.prior import NamePrior
from whichway.analysis.graph.search.directions import ARROW_FROM, SUREST, TURN_FROM
from whichway.analysis.graph.search.discover import BOTH, DATA, KNOWLEDGE, NAMES, Edge

_FIRM = 0.9  # names never reverse an arrow to which the data give this much
_CLEAR = logit(0.6)  # from here on, the names are part of an edge's basis


def with_basis(edges: Sequence[Edge], knowledge: Knowledge) -> list[Edge]:
    """Mark the edges of a search as the data's, but for those that the user's knowledge settled."""
    order = knowledge.precedence()

    def is_settled(edge: Edge) -> bool:
        if edge.lag or edge.probability < 1:
            return False
        if (edge.effect, edge.cause) in knowledge.forbid:
            return True
        return edge.effect in order and edge.cause in nx.ancestors(order, edge.effect)

    return [
        edge._replace(basis=KNOWLEDGE)
        if is_settled(edge)
        else edge._replace(basis=DATA, data_probability=edge.probability)
        for edge in edges
    ]


def with_names(edges: Sequence[Edge], prior: NamePrior, knowledge: Knowledge) -> list[Edge]:
    """Return the same edges in the same order. They are acyclic within a step, as before."""
    wanted = [_judged(edge, prior) for edge in edges]

    def priority(at: int) -> tuple[bool, float]:
        """Arrows that the names leave alone come first, and then the surest."""
        stands = wanted[at].directed and (wanted[at] is edges[at] or _is_firm(edges[at]))
        return stands, wanted[at].probability

    graph = knowledge.precedence()
    for at in sorted(range(len(edges)), key=priority, reverse=True):
        edge = wanted[at]
        if edge.lag:
            continue
        graph.add_nodes_from([edge.cause, edge.effect])
        if nx.has_path(graph, edge.effect, edge.cause):
            wanted[at] = _turned(edge)._replace(directed=False, probability=0.5, basis=BOTH)
        graph.add_edge(wanted[at].cause, wanted[at].effect)
    return wanted


def _judged(edge: Edge, prior: NamePrior) -> Edge:
    """Return the edge itself where names have no say, and else the edge that both give."""
    in_doubt = edge.doubt and not edge.directed  # it may be no edge at all
    if edge.probability == 1 or in_doubt:
        return edge
    of_names = prior.log_odds(edge.cause, edge.effect)
    if of_names == 0:
        return edge
    both = float(expit(prior.with_data(logit(edge.probability), of_names)))
    if _is_firm(edge) and both < ARROW_FROM:
        # In full, since an open edge may yet be turned round to avoid a cycle.
        conflict = f"the data say {edge.cause} -> {edge.effect}, and the names the reverse"
        doubt = f"{edge.doubt}; {conflict}" if edge.doubt else conflict
        return edge._replace(directed=False, probability=max(both, 0.5), doubt=doubt, basis=BOTH)
    if 1 - both >= TURN_FROM:
        judged = _with_probability(_turned(edge), 1 - both)
    else:
        judged = _with_probability(edge, both)
    return judged._replace(basis=_basis(edge, judged, of_names))


def _basis(before: Edge, after: Edge, of_names: float) -> str:
    """`of_names` is for the direction that the edge had `before`."""
    if not after.directed:
        return BOTH if before.directed or abs(of_names) >= _CLEAR else DATA
    if not before.directed or after.cause != before.cause:
        return NAMES
    return BOTH if of_names >= _CLEAR else DATA


def _is_firm(edge: Edge) -> bool:
    return edge.directed and edge.probability >= _FIRM


def _with_probability(edge: Edge, probability: float) -> Edge:
    probability = min(max(probability, 0.5), SUREST)
    return edge._replace(directed=probability >= ARROW_FROM, probability=probability)


def _turned(edge: Edge) -> Edge:
    return edge._replace(
        cause=edge.effect, effect=edge.cause, data_probability=1 - edge.data_probability
    )
