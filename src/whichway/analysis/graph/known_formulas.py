"""What is known of computed columns and of shares, whose formulas are no causal links."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from whichway.analysis.graph.knowledge import Knowledge
from whichway.analysis.graph.search.discover import Edge
from whichway.analysis.graph.search.weak_spots import NEAR_FORMULA
from whichway.analysis.rows.sample import Sample
from whichway.base.errors import InputError
from whichway.base.notes import Note, of_kind

_SHARE = "a share also moves when the others do"


def knowing_formulas(knowledge: Knowledge, sample: Sample) -> Knowledge:
    """Return the knowledge with each computed column as the effect of its parts, and no cause."""
    if knowledge.skeleton:
        return knowledge
    for name, parts in sample.computed.items():
        wanted = replace(knowledge, require=(*knowledge.require, *((p, name) for p in parts)))
        try:
            knowledge = wanted.settled()[0]
        except InputError:  # the user has ruled out one of these edges
            continue
    banned = [link for parts in sample.parts for link in permutations(parts, 2)]
    banned += [
        link
        for name in sample.computed
        for other in sample.names
        for link in ((name, other), (other, name))
        if other != name
    ]
    banned = [link for link in banned if link not in knowledge.require]
    return replace(knowledge, forbid=(*knowledge.forbid, *banned))


def doubting_shares(edges: Sequence[Edge], sample: Sample, knowledge: Knowledge) -> list[Edge]:
    """Open each arrow out of a share: their constant sum makes a cause look like an effect."""
    names = sample.names
    used = [set(parts).intersection(names) for parts in sample.parts]
    shares = {name for parts in used if len(parts) > 1 for name in parts}
    if not shares:
        return list(edges)
    earlier = knowledge.constraints(names).earlier

    def is_settled(edge: Edge) -> bool:
        before = names.index(edge.cause) in earlier[names.index(edge.effect)]
        return bool(edge.lag) or before or (edge.effect, edge.cause) in knowledge.forbid

    return [
        edge._replace(directed=False, probability=0.5, doubt=_SHARE)
        if edge.cause in shares and not is_settled(edge)
        else edge
        for edge in edges
    ]


def without_known_formulas(notes: Sequence[Note], sample: Sample) -> list[Note]:
    """Return the search's notes, less its warnings of formulas that have been allowed for."""
    known = [note for note in of_kind(notes, NEAR_FORMULA) if note.columns[0] in sample.computed]
    return [note for note in notes if note not in known]
