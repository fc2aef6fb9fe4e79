"""The search over causal orders. In an order, each column picks parents from those before it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from heapq import heappop, heappush

from whichway.analysis.graph.search.column_set import EMPTY, ColumnSet, Parents, edges_of
from whichway.analysis.graph.search.markov_equivalence import equivalent, order_of
from whichway.analysis.graph.search.scores import Scores

MAX_PARENTS = 10
_MAX_DEFICIT = 15.0  # nats, about two needless edges: graphs further behind are not searched
_PATIENCE = 20  # graphs that are searched without a gain
_PATIENCE_FROM_START = 3
_RECENT_ORDERS = 256
_MIN_GAIN = 1e-3  # nats; a smaller improvement is rounding error

Order = list[int]


@dataclass(frozen=True)
class Constraints:
    """For each column, a set of other columns."""

    earlier: Sequence[ColumnSet]  # must come before it; closed under transitivity
    allowed: Sequence[ColumnSet]  # may be its parents
    forced: Sequence[ColumnSet]  # are its parents whenever they come before it; all are allowed

    @classmethod
    def none(cls, columns: int) -> "Constraints":
        return cls([EMPTY] * columns, [ColumnSet.of(range(columns))] * columns, [EMPTY] * columns)


class Search:
    def __init__(
        self, scores: Scores, constraints: Constraints, on_step: Callable[[], object] = lambda: None
    ) -> None:
        self.scores, self.constraints, self.on_step = scores, constraints, on_step
        self.size = len(scores.columns)
        self._choice = cache(self._choose)
        self._pruned = cache(self._prune)
        # The search meets each of its recent orders many times.
        self._graph = lru_cache(_RECENT_ORDERS)(self._graph_of)

    def best_orders(self, start: Order | None = None) -> list[Order]:
        """The best order, and after it the runners-up whose neighbours were searched too.

        Weak directions make many local optima. So the search turns single edges round in the best
        graphs so far, even at a small loss, and starts afresh from any graph that gains. It is less
        patient from a `start`, which is the best order of a sample of the rows.
        """
        earlier = self.constraints.earlier
        patience = _PATIENCE_FROM_START if start else _PATIENCE
        best = self._settled(start or sorted(range(self.size), key=lambda at: len(earlier[at])))
        top, idle, searched = self.total(best), 0, []
        queue, seen = [(-top, best)], {tuple(self.parents(best))}
        while queue and idle < patience and -queue[0][0] > top - _MAX_DEFICIT:
            searched.append(order := heappop(queue)[1])
            idle += 1
            self.on_step()
            for cause, effect in edges_of(self.parents(order)):
                for other in self.reversals(order, cause, effect):
                    if self.total(other) > top + _MIN_GAIN:
                        best = other = self._settled(other)
                        top, idle = self.total(best), 0
                    if (graph := tuple(self.parents(other))) not in seen:
                        seen.add(graph)
                        heappush(queue, (-self.total(other), other))
        return [best, *(order for order in searched if self.total(order) > top - _MAX_DEFICIT)]

    def parents(self, order: Order) -> Parents:
        return list(self._graph(tuple(order))[0])

    def total(self, order: Order) -> float:
        return self._graph(tuple(order))[1]

    def permits(self, order: Order) -> bool:
        before = EMPTY
        for column in order:
            if self.constraints.earlier[column] - before:
                return False
            before = before.plus(column)
        return True

    def reversals(self, order: Order, cause: int, effect: int) -> list[Order]:
        """Near orders with `effect` before `cause`: one passes the other, with its relatives."""
        start, end = order.index(cause), order.index(effect)
        if start > end:
            return []
        links = [
            parents | earlier
            for parents, earlier in zip(self.parents(order), self.constraints.earlier, strict=True)
        ]
        between = order[start + 1 : end]
        ancestors, descendants = links[effect], EMPTY.plus(cause)
        for column in reversed(between):
            if column in ancestors:
                ancestors |= links[column]
        for column in between:
            if links[column] & descendants:
                descendants = descendants.plus(column)
        found, passed = [], ColumnSet.of(between)
        for ahead in dict.fromkeys([passed & ancestors, passed - descendants]):
            first = [column for column in between if column in ahead]
            last = [column for column in between if column not in ahead]
            found.append([*order[:start], *first, effect, cause, *last, *order[end + 1 :]])
        found = list(filter(self.permits, found))
        if same := self.equivalent_reversal(order, cause, effect):
            found.append(same[1])
        return found

    def equivalent_reversal(
        self, order: Order, cause: int, effect: int
    ) -> tuple[Parents, Order] | None:
        """A permitted, Markov-equivalent graph with this edge reversed, and an order of it.

        Single moves cannot cross such a plateau, beyond which an edge may prove needless.
        """
        rival, known = equivalent(self.parents(order), order, cause, effect), self.constraints
        if not rival or any(own - may for own, may in zip(rival, known.allowed, strict=True)):
            return None
        other = order_of([a | b for a, b in zip(rival, known.earlier, strict=True)], order)
        return (rival, other) if other else None

    def _graph_of(self, order: tuple[int, ...]) -> tuple[Parents, float]:
        """The best parents of each column in this order, and the sum of their scores."""
        parents, total, before = [EMPTY] * self.size, 0.0, EMPTY
        for column in order:
            parents[column], score = self._choice(column, before)
            total += score
            before = before.plus(column)
        return parents, total

    def _settled(self, order: Order) -> Order:
        """Move each column to its best place, until none gains."""
        while True:
            before = self.total(order)
            for column in list(order):
                self.on_step()
                order = self._moved(order, column)
            if self.total(order) <= before + _MIN_GAIN:
                return order

    def _moved(self, order: Order, column: int) -> Order:
        """The order with `column` in its best place. One pass scores every place."""
        rest = [each for each in order if each != column]
        earlier = self.constraints.earlier
        totals, before, others = {}, EMPTY, 0.0
        for place, passed in enumerate([*rest, None]):
            if not earlier[column] - before:
                totals[place] = others + self._choice(column, before)[1]
            if passed is None or column in earlier[passed]:
                break
            if totals:
                ahead, behind = (self._choice(passed, b)[1] for b in (before, before.plus(column)))
                others += ahead - behind
            before = before.plus(passed)
        best = max(totals, key=totals.__getitem__)
        if totals[best] <= totals[order.index(column)] + _MIN_GAIN:
            return order
        return [*rest[:best], column, *rest[best:]]

    def _choose(self, target: int, before: ColumnSet) -> tuple[ColumnSet, float]:
        """The best parents among the columns `before`, and their score."""
        scores = self.scores
        forced, allowed = (
            each[target] & before for each in (self.constraints.forced, self.constraints.allowed)
        )
        parents = self._grown(target, forced, allowed, len(forced) + MAX_PARENTS)
        if not parents and len(allowed) > 1:
            pair = next((each for each in scores.joint_causes(target) if not each - allowed), EMPTY)
            parents = self._grown(target, pair, allowed, MAX_PARENTS)
        if not (parents - forced) & scores.selective:
            return parents, scores.score(target, parents)
        # Selected rows can show more or less dependence than all rows do. So they only judge what
        # these parents add to the best of the others.
        others, score = self._choice(target, before - (scores.selective - forced))
        advantage = scores.advantage(target, parents, others)
        return (parents, score + advantage) if advantage > 0 else (others, score)

    def _grown(self, target: int, parents: ColumnSet, allowed: ColumnSet, most: int) -> ColumnSet:
        """Add the likeliest parent that pays for its edge until none does; then drop idle ones."""
        scores, free = self.scores, allowed - parents
        while free and len(parents) < most:
            for candidate in scores.candidates(target, parents):
                if candidate in free:
                    free = free.minus(candidate)
                    if scores.edge_evidence(target, parents, candidate) > scores.edge_cost:
                        parents = parents.plus(candidate)
                        break
            else:
                break
        return self._pruned(target, parents)

    def _prune(self, target: int, parents: ColumnSet) -> ColumnSet:
        optional = parents - self.constraints.forced[target]
        evidence = {at: self.scores.edge_evidence(target, parents, at) for at in optional}
        weakest = min(evidence, key=evidence.__getitem__, default=None)
        if weakest is None or evidence[weakest] > self.scores.edge_cost:
            return parents
        return self._pruned(target, parents.minus(weakest))
