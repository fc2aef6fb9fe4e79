"""What the user knows, checked against itself, and turned into constraints on the search."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise, product

import networkx as nx

from whichway.analysis.graph.search.column_set import EMPTY, ColumnSet, Parents
from whichway.analysis.graph.search.orders import Constraints
from whichway.base.errors import InputError
from whichway.base.notes import Note

Link = tuple[str, str]  # cause and effect


@dataclass(frozen=True)
class Skeleton:
    """All the edges of the graph. Those that are open are for the search to direct."""

    arrows: tuple[Link, ...]
    open: tuple[Link, ...]
    estimated: bool = False  # another algorithm's result, which gives way to what the user knows


@dataclass(frozen=True)
class Knowledge:
    tiers: tuple[tuple[str, ...], ...] = ()
    forbid: tuple[Link, ...] = ()
    require: tuple[Link, ...] = ()
    skeleton: Skeleton | None = None

    @property
    def arrows(self) -> tuple[Link, ...]:
        """The edges that the graph must have, in their direction."""
        given = self.skeleton.arrows if self.skeleton else ()
        return tuple(dict.fromkeys([*self.require, *given]))

    def settled(self) -> tuple["Knowledge", list[Note]]:
        """The same knowledge if it holds together, and notes on where an estimate gave way."""
        self._check_tiers()
        replace(self, skeleton=None)._check_edges()
        if not (self.skeleton and self.skeleton.estimated):
            self._check_edges()
            return self, []
        skeleton, notes = self._reconciled(self.skeleton)
        return replace(self, skeleton=skeleton), notes

    def constraints(self, names: Sequence[str]) -> Constraints:
        """The constraints on these columns, which may be fewer than the knowledge names."""
        place, order = {name: at for at, name in enumerate(names)}, self.precedence()
        order.add_nodes_from(names)

        def causes(links: Iterable[Link]) -> Parents:
            found = [EMPTY] * len(names)
            for cause, effect in links:
                if cause in place and effect in place:
                    found[place[effect]] = found[place[effect]].plus(place[cause])
            return found

        earlier = causes((each, name) for name in names for each in nx.ancestors(order, name))
        if self.skeleton:
            links = [*self.skeleton.arrows, *_both_ways(self.skeleton.open)]
            forced = causes(link for link in links if link not in self.forbid)
            return Constraints(earlier, forced, forced)
        allowed = [ColumnSet.of(range(len(names))) - banned for banned in causes(self.forbid)]
        return Constraints(earlier, allowed, causes(self.require))

    def precedence(self) -> nx.DiGraph:
        """Which column must come before which, and why."""
        order = nx.DiGraph()
        for early, late in combinations(self.tiers, 2):
            order.add_edges_from(product(early, late), why="the tiers put {!r} before {!r}")
        if self.skeleton:
            turned = [(b, a) for a, b in _both_ways(self.skeleton.open) if (a, b) in self.forbid]
            why = "the skeleton's edge must be {0!r} -> {1!r}, as {1!r} -> {0!r} is forbidden"
            order.add_edges_from(turned, why=why)
            order.add_edges_from(self.skeleton.arrows, why="the skeleton has {!r} -> {!r}")
        order.add_edges_from(self.require, why="{!r} -> {!r} is required")
        return order

    def _check_tiers(self) -> None:
        for (first, early), (second, late) in combinations(enumerate(self.tiers, 1), 2):
            if shared := sorted(set(early) & set(late)):
                raise _contradiction([f"{shared[0]!r} is in both tier {first} and tier {second}"])

    def _check_edges(self) -> None:
        arrows, links = (self.skeleton.arrows, self.skeleton.open) if self.skeleton else ((), ())
        for cause, effect in (*self.require, *self.forbid, *arrows, *links):
            if cause == effect:
                raise InputError(f"an edge needs two columns, not {arrow(cause, effect)}")
        for link in self.forbid:
            if link in self.require or link in arrows:
                wanted = "required" if link in self.require else "in the skeleton"
                raise _contradiction([f"{arrow(*link)} is both {wanted} and forbidden"])
        for link in self.require if self.skeleton else ():
            if link not in _both_ways([*arrows, *links]):
                raise _contradiction([f"{arrow(*link)} is required", "the skeleton lacks it"])
        order = self.precedence()
        if not nx.is_directed_acyclic_graph(order):
            cause, effect = nx.find_cycle(order)[0]
            steps = pairwise([cause, *nx.shortest_path(order, effect, cause)])
            raise _contradiction([order.edges[step]["why"].format(*step) for step in steps])

    def _reconciled(self, skeleton: Skeleton) -> tuple[Skeleton, list[Note]]:
        """PC's arrows can form a cycle, or go against the user. Such arrows are reopened."""
        order = replace(self, skeleton=None).precedence()
        order.add_nodes_from(name for link in (*skeleton.arrows, *skeleton.open) for name in link)
        known, arrows, links, dropped = _both_ways(self.require), list(self.require), [], []
        for link in (*skeleton.arrows, *skeleton.open):
            ways = [(a, b) for a, b in _both_ways([link]) if (a, b) not in self.forbid]
            possible = [(a, b) for a, b in ways if not nx.has_path(order, b, a)]
            if not possible:
                dropped.append(link)
            elif len(ways) == 1 and link not in known:
                arrows += possible
                order.add_edges_from(possible)
            elif link not in known:
                links.append(link)
        wanted = [link for link in links if link in skeleton.arrows]
        order.add_edges_from(wanted)
        loop = {
            n: at for at, part in enumerate(nx.strongly_connected_components(order)) for n in part
        }
        arrows += [(a, b) for a, b in wanted if loop[a] != loop[b]]
        changed = [link for link in skeleton.arrows if link not in (*arrows, *dropped)]
        notes = [
            Note("skeleton changed", f"These edges of the skeleton {what}: {_arrows(found)}.")
            for what, found in [
                ("lost their direction, which closed a cycle or went against yours", changed),
                ("were dropped, as you ruled out both directions", dropped),
            ]
            if found
        ]
        return Skeleton(tuple(arrows), tuple(link for link in links if link not in arrows)), notes


def arrow(cause: str, effect: str) -> str:
    return f"{cause!r} -> {effect!r}"


def _arrows(links: Iterable[Link]) -> str:
    return ", ".join(arrow(*link) for link in links)


def _both_ways(links: Iterable[Link]) -> list[Link]:
    return [way for a, b in links for way in ((a, b), (b, a))]


def _contradiction(facts: Sequence[str]) -> InputError:
    joined = f"{', '.join(facts[:-1])}, but {facts[-1]}" if len(facts) > 1 else facts[0]
    return InputError(f"the knowledge contradicts itself: {joined}")
