"""What to adjust for in one acyclic graph, by the adjustment criterion (Shpitser et al., 2010).

A node may be `latent`, so that it cannot be adjusted for, or `selected`, so that it already is.
"""

from collections.abc import Collection, Sequence
from functools import cached_property

import networkx as nx

from whichway.base.errors import InputError, listed


class NoValidSetError(InputError):
    """Nothing that was measured blocks every path that is not causal."""


def marked(graph: nx.DiGraph, mark: str) -> set[str]:
    return {name for name, has_it in graph.nodes(data=mark) if has_it}


class Paths:
    """The paths between x and y. All but the causal ones must be blocked."""

    def __init__(self, graph: nx.DiGraph, x: str, y: str) -> None:
        self.graph, self.x, self.y = graph, x, y
        self.latent = marked(graph, "latent")
        self.selected = marked(graph, "selected")
        self.effects = nx.descendants(graph, x)
        self.on_the_way = self.effects & (nx.ancestors(graph, y) | {y})
        self.measured = set(graph) - self.latent - self.selected - {x, y}

    @cached_property
    def forbidden(self) -> set[str]:
        """The nodes on a causal path and their effects: to hold one fixed always biases."""
        found = set(self.on_the_way)
        for name in self.on_the_way & set(self.graph.succ[self.x]):
            found |= nx.descendants(self.graph, name)
        return found

    @cached_property
    def not_causal(self) -> nx.DiGraph:
        """The graph without the first edge of each causal path."""
        graph = nx.DiGraph(self.graph.edges)
        graph.add_nodes_from(self.graph)
        graph.remove_edges_from((self.x, name) for name in self.on_the_way)
        return graph

    def separator(
        self, other: str, included: Collection[str], allowed: Collection[str]
    ) -> set[str] | None:
        """Return the covariates nearest to y that part it from `other` in the selected rows."""
        found = nx.find_minimal_d_separator(
            self.not_causal,
            self.y,
            other,
            included={*included, *self.selected},
            restricted={*included, *allowed, *self.selected},
        )
        return None if found is None else found - self.selected

    def check_given(self, given: Sequence[str]) -> None:
        # Only selection can make it right to adjust for an effect of x.
        barred = self.forbidden if self.selected else self.effects
        for name in given:
            if name in barred:
                raise InputError(
                    f"covariate {name!r} is an effect of {self.x!r} in the graph "
                    f"({self.path_to(name)}), so adjusting for it would bias the estimate"
                )
            if name in self.latent:
                raise InputError(f"covariate {name!r} is latent in the graph")

    def path_to(self, name: str) -> str:
        return " -> ".join(map(repr, nx.shortest_path(self.graph, self.x, name)))


def back_door_set(graph: nx.DiGraph, x: str, y: str, given: Sequence[str] = ()) -> dict[str, str]:
    """Return a valid set, with the reason for each column. It has those that are `given`.

    It also has y's other causes. The graph may have missed an edge from such a cause to x, and it
    narrows the interval anyway. A node that is marked `last_resort` is used only if it must be.
    """
    paths = Paths(graph, x, y)
    paths.check_given(given)
    if spoiling := sorted(paths.selected & paths.forbidden):
        raise NoValidSetError(
            f"no valid set of covariates exists: the rows were selected on "
            f"{selected_on(graph, spoiling)}, which depends on {y!r} or on a step from {x!r} to it"
        )
    possible = paths.measured - paths.forbidden
    preferred = possible - paths.effects - marked(graph, "last_resort")
    causes_of_y = nx.ancestors(paths.not_causal, y)
    direct = {cause for name in paths.on_the_way | {y} for cause in graph.pred[name]}
    common = set(graph.pred[x]) & causes_of_y
    included = ((direct | common) & preferred) | (set(given) & possible)
    chosen = paths.separator(x, included, preferred)
    if chosen is None:
        chosen = paths.separator(x, included, possible)
    if chosen is None:
        raise NoValidSetError(_why_none(paths, possible, given))

    causes_of_x = nx.ancestors(graph, x)
    reasons = {}
    for name in [*given, *(name for name in graph if name in chosen and name not in given)]:
        if name in causes_of_x and name in causes_of_y:
            reasons[name] = f"causes both {x} and {y}"
        elif name in causes_of_y:
            reasons[name] = f"causes {y} and is no effect of {x}"
        elif name in given:
            reasons[name] = "was given"
        elif name in paths.effects:
            reasons[name] = "blocks a path that the selection of rows opens"
        else:
            reasons[name] = f"blocks a back door from {x} to {y}"
    return reasons


def selected_on(graph: nx.DiGraph, nodes: Collection[str]) -> str:
    """Return the user's names for these selected nodes."""
    return listed(sorted(graph.nodes[name].get("shown", name) for name in nodes), 3)


def _why_none(paths: Paths, possible: set[str], given: Sequence[str]) -> str:
    graph, x, y = paths.graph, paths.x, paths.y
    if paths.separator(x, (), possible) is not None:
        return (
            f"no valid set of covariates holds {listed(list(given))}: adjusting for that opens a "
            f"path from {x!r} to {y!r} through a latent cause"
        )
    if nx.find_minimal_d_separator(paths.not_causal, x, y, restricted=possible) is not None:
        return (
            f"no valid set of covariates exists: selecting the rows on "
            f"{selected_on(graph, paths.selected)} opens a path from {x!r} to {y!r} that no "
            "column blocks"
        )
    causes = nx.ancestors(paths.not_causal, x)
    hidden = [name for name in graph if name in paths.latent & causes]
    through = f" through the latent {listed(hidden, 3)}" if hidden else ""
    return (
        f"no valid set of covariates exists: no column blocks the back door from {x!r} to "
        f"{y!r}{through}"
    )
