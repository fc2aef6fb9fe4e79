"""The search over causal orders. In an order, each column picks parents from those before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from heapq import heappop, heappush

from whichway.methods.graph.equivalence import equivalent, order_of
from whichway.methods.graph.scores import Scores, bits, members

MAX_PARENTS = 10
_SETBACK = 15.0  # nats, about two needless edges: graphs further behind are not searched
_PATIENCE = 20  # graphs that are searched without a gain
_GAIN = 1e-3  # nats; a smaller improvement is rounding error

Order = list[int]


@dataclass(frozen=True)
class Constraints:
    """For each column, a set of other columns."""

    earlier: Sequence[int]  # must come before it; closed under transitivity
    allowed: Sequence[int]  # may be its parents
    forced: Sequence[int]  # are its parents whenever they come before it; all are allowed

    @classmethod
    def none(cls, columns: int) -> "Constraints":
        return cls([0] * columns, [(1 << columns) - 1] * columns, [0] * columns)


class Search:
    def __init__(self, scores: Scores, constraints: Constraints) -> None:
        self.scores, self.constraints = scores, constraints
        self.size = len(scores.columns)
        self._choice = cache(self._choose)
        self._pruned = cache(self._prune)

    def best_orders(self) -> list[Order]:
        """The best order, and after it the runners-up whose neighbours were searched too.

        Weak directions make many local optima. So the search turns single edges round in the best
        graphs so far, even at a small loss, and starts afresh from any graph that gains.
        """
        earlier = self.constraints.earlier
        best = self._settled(sorted(range(self.size), key=lambda at: earlier[at].bit_count()))
        top, idle, searched = self.total(best), 0, []
        queue, seen = [(-top, best)], {tuple(self.parents(best))}
        while queue and idle < _PATIENCE and -queue[0][0] > top - _SETBACK:
            searched.append(order := heappop(queue)[1])
            idle += 1
            for cause, effect in edges_of(self.parents(order)):
                for other in self.reversals(order, cause, effect):
                    if self.total(other) > top + _GAIN:
                        best = other = self._settled(other)
                        top, idle = self.total(best), 0
                    if (graph := tuple(self.parents(other))) not in seen:
                        seen.add(graph)
                        heappush(queue, (-self.total(other), other))
        return [best, *(order for order in searched if self.total(order) > top - _SETBACK)]

    def parents(self, order: Order) -> list[int]:
        found, before = [0] * self.size, 0
        for column in order:
            found[column] = self._choice(column, before)[0]
            before |= 1 << column
        return found

    def total(self, order: Order) -> float:
        total, before = 0.0, 0
        for column in order:
            total += self._choice(column, before)[1]
            before |= 1 << column
        return total

    def permits(self, order: Order) -> bool:
        before = 0
        for column in order:
            if self.constraints.earlier[column] & ~before:
                return False
            before |= 1 << column
        return True

    def reversals(self, order: Order, cause: int, effect: int) -> list[Order]:
        """Near orders with `effect` before `cause`: one passes the other, with its kin."""
        start, end = order.index(cause), order.index(effect)
        if start > end:
            return []
        links = [
            parents | earlier
            for parents, earlier in zip(self.parents(order), self.constraints.earlier, strict=True)
        ]
        between = order[start + 1 : end]
        ancestors, descendants = links[effect], 1 << cause
        for column in reversed(between):
            ancestors |= links[column] if ancestors >> column & 1 else 0
        for column in between:
            descendants |= 1 << column if links[column] & descendants else 0
        found = []
        for ahead in dict.fromkeys([ancestors & bits(between), ~descendants & bits(between)]):
            first = [column for column in between if ahead >> column & 1]
            last = [column for column in between if not ahead >> column & 1]
            found.append([*order[:start], *first, effect, cause, *last, *order[end + 1 :]])
        twin = self.twin(order, cause, effect)
        return [*filter(self.permits, found), *([twin[1]] if twin else [])]

    def twin(self, order: Order, cause: int, effect: int) -> tuple[list[int], Order] | None:
        """A permitted, Markov-equivalent graph with this edge reversed, and an order of it.

        Single moves cannot cross such a plateau, beyond which an edge may prove needless.
        """
        rival, known = equivalent(self.parents(order), order, cause, effect), self.constraints
        if not rival or any(own & ~may for own, may in zip(rival, known.allowed, strict=True)):
            return None
        other = order_of([a | b for a, b in zip(rival, known.earlier, strict=True)], order)
        return (rival, other) if other else None

    def _settled(self, order: Order) -> Order:
        """Move each column to its best place, until none gains."""
        while True:
            before = self.total(order)
            for column in list(order):
                order = self._moved(order, column)
            if self.total(order) <= before + _GAIN:
                return order

    def _moved(self, order: Order, column: int) -> Order:
        """The order with `column` in its best place. One pass scores every place."""
        rest, own = [each for each in order if each != column], 1 << column
        earlier = self.constraints.earlier
        totals, before, others = {}, 0, 0.0
        for place, passed in enumerate([*rest, None]):
            if not earlier[column] & ~before:
                totals[place] = others + self._choice(column, before)[1]
            if passed is None or earlier[passed] & own:
                break
            if totals:
                others += self._choice(passed, before)[1] - self._choice(passed, before | own)[1]
            before |= 1 << passed
        best = max(totals, key=totals.__getitem__)
        if totals[best] <= totals[order.index(column)] + _GAIN:
            return order
        return [*rest[:best], column, *rest[best:]]

    def _choose(self, target: int, before: int) -> tuple[int, float]:
        """Add the likeliest parent that pays for its edge until none does; then drop idle ones."""
        scores = self.scores
        parents = self.constraints.forced[target] & before
        free = self.constraints.allowed[target] & before & ~parents
        while free and parents.bit_count() < MAX_PARENTS:
            for candidate in scores.candidates(target, parents):
                if free >> candidate & 1:
                    free ^= 1 << candidate
                    if scores.worth(target, parents, candidate) > scores.edge_cost:
                        parents |= 1 << candidate
                        break
            else:
                break
        parents = self._pruned(target, parents)
        return parents, scores.score(target, parents)

    def _prune(self, target: int, parents: int) -> int:
        optional = members(parents & ~self.constraints.forced[target])
        worth = {at: self.scores.worth(target, parents, at) for at in optional}
        weakest = min(worth, key=worth.__getitem__, default=None)
        if weakest is None or worth[weakest] > self.scores.edge_cost:
            return parents
        return self._pruned(target, parents ^ 1 << weakest)


def edges_of(parents: Sequence[int]) -> list[tuple[int, int]]:
    return [(cause, effect) for effect, each in enumerate(parents) for cause in members(each)]
