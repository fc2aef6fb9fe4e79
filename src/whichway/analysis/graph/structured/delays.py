"""The search, once the past and the time are among its columns."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations, product

from whichway.analysis.graph.knowledge import Knowledge
from whichway.analysis.graph.search.column_set import EMPTY, ColumnSet, edges_of
from whichway.analysis.graph.search.discover import Edge
from whichway.analysis.graph.search.orders import MAX_PARENTS, Constraints, Search
from whichway.analysis.graph.structured.row_scores import RowScores

ON_OPEN_EDGE = "it rests on an open edge's direction"


class DelaySearch(Search):
    """The values of series are so alike that adding one parent at a time can get stuck. So this
    search also moves a parent to another lag, and adds two at once."""

    def __init__(
        self, scores: RowScores, constraints: Constraints, on_step: Callable[[], object]
    ) -> None:
        super().__init__(scores, constraints, on_step)
        self._series = [column.past_of or column.name for column in scores.columns]
        self._pairs = cache(scores.pairs)

    def _choose(self, target: int, before: ColumnSet) -> tuple[ColumnSet, float]:
        parents, score = super()._choose(target, before)
        free, forced = self.constraints.allowed[target] & before, self.constraints.forced[target]
        while free - parents and len(parents - forced) < MAX_PARENTS - 1:
            pairs = [pair for pair in self._pairs(target, parents) if not pair - free]
            rivals = [parents | pair for pair in pairs]
            rivals += [
                parents.minus(old).plus(new)
                for old, new in product(parents - forced, free - parents)
                if self._series[old] == self._series[new]
            ]
            leads = {each: self.scores.advantage(target, each, parents) for each in rivals}
            best = max(leads, key=leads.__getitem__, default=None)
            if best is None or leads[best] <= 0:
                break
            best = self._pruned(target, best)
            if self.scores.score(target, best) <= self.scores.score(target, parents):
                break
            parents, score = best, score + self.scores.advantage(target, best, parents)
        return parents, score


def constraints_in_time(scores: RowScores, knowledge: Knowledge) -> Constraints:
    """Return the knowledge as it applies at every lag. The past and the time have no causes.

    With lags, every column is given its last value and a trend: two unrelated trends would
    otherwise predict each other, since each helps to tell the time.
    """
    names = [column.name for column in scores.columns[: scores.nodes]]
    present, hidden = knowledge.constraints(names), range(scores.nodes, len(scores.columns))
    banned = {
        link for early, late in combinations(knowledge.tiers, 2) for link in product(late, early)
    }
    trend = ColumnSet.of(at for at in scores.calendar if at == scores.clock)
    allowed, forced = [], []
    for at, name in enumerate(names):
        causes = {names[each] for each in present.allowed[at]} | {name}
        causes = {cause for cause in causes if (cause, name) not in banned}
        past = ColumnSet.of(each for each in hidden if scores.columns[each].past_of in causes)
        last = scores.last_value(at)
        if at in scores.fixed or at == scores.clock:
            allowed.append(EMPTY)
            forced.append(EMPTY)
        else:
            allowed.append(present.allowed[at] | past | scores.calendar)
            forced.append(EMPTY if last is None else trend.plus(last))
    for parent, effect in _required_lags(scores, present, forced):
        allowed[effect], forced[effect] = allowed[effect].plus(parent), forced[effect].plus(parent)
    none = [EMPTY] * len(hidden)
    earlier = [own | ColumnSet.of(hidden) for own in present.earlier]
    return Constraints([*earlier, *none], [*allowed, *none], [*forced, *none])


def _required_lags(
    scores: RowScores, present: Constraints, given: Sequence[ColumnSet]
) -> list[tuple[int, int]]:
    """A required edge names no lag, so the evidence chooses one, and for an open edge its way."""
    found = []
    for link in edges_of(list(present.forced)):
        ways = [link, link[::-1]] if link[1] in present.forced[link[0]] else [link]
        rivals = [
            (at, effect)
            for cause, effect in sorted(ways)
            for (name, _), at in scores.place.items()
            if name == scores.columns[cause].name
        ]
        best = max(rivals, key=lambda edge: scores.edge_evidence(edge[1], given[edge[1]], edge[0]))
        found.append(best if scores.columns[best[0]].lag else link)
    return found


def hang_on_open_edges(edges: Sequence[Edge], scores: RowScores) -> list[Edge]:
    """Return the delayed edges that are not needed once an open edge is turned round."""
    place = {column.name: at for at, column in enumerate(scores.columns)}
    parents = [
        ColumnSet.of(place[edge.cause] for edge in edges if edge.effect == column.name)
        for column in scores.columns
    ]
    rivals: list[tuple[int, ColumnSet]] = []
    for a, b in [(place[edge.cause], place[edge.effect]) for edge in edges if not edge.directed]:
        rivals += [(a, parents[a].plus(b)), (b, parents[b].minus(a))]
    hanging = []
    for edge in edges:
        cause, effect = place[edge.cause], place[edge.effect]
        if not scores.columns[cause].lag:
            continue
        gains = (scores.edge_evidence(effect, rival, cause) for at, rival in rivals if at == effect)
        if any(gain < scores.edge_cost for gain in gains):
            hanging.append(edge)
    return hanging
