"""What the reader of a graph must know about where its search was weak."""

from itertools import combinations

from whichway.analysis.graph.search.column_set import ColumnSet, Parents
from whichway.analysis.graph.search.orders import MAX_PARENTS, Search
from whichway.base.errors import listed
from whichway.base.notes import Note
from whichway.base.pair import MIN_ROWS

NEAR_FORMULA = "near formula"  # a kind of note, whose first column is the one that is computed
_FEW_ROWS = 200
_EXAMPLES = 3


def notes_on(search: Search, parents: Parents) -> list[Note]:
    scores = search.scores
    names, notes = [column.name for column in scores.columns], []
    if scores.rows < _FEW_ROWS:
        text = f"With only {scores.rows} rows, many true edges will be missed or left open."
        notes.append(Note("few rows", text))
    pairs = combinations(range(len(parents)), 2)
    if apart := [pair for pair in pairs if len(scores.complete(ColumnSet.of(pair))) < MIN_ROWS]:
        shown = "; ".join(f"{names[a]!r} and {names[b]!r}" for a, b in apart[:_EXAMPLES])
        more = f"; and {len(apart) - _EXAMPLES:,} more pairs" if len(apart) > _EXAMPLES else ""
        text = f"These share fewer than {MIN_ROWS} rows, too few for an edge: {shown}{more}."
        notes.append(Note("few shared rows", text))
    for at, own in enumerate(parents):
        if scores.exact(at, own):
            parts = sorted(names[each] for each in own)
            text = (
                f"Column {names[at]!r} is almost a formula of {listed(parts)}. If one of them was "
                "computed from the others, leave it out: it can hide their true edges."
            )
            notes.append(Note(NEAR_FORMULA, text, columns=[names[at], *parts]))
    free = [own - forced for own, forced in zip(parents, search.constraints.forced, strict=False)]
    if full := [names[at] for at, own in enumerate(free) if len(own) >= MAX_PARENTS]:
        text = f"The search stops at {MAX_PARENTS} causes, which it reached for {listed(full)}."
        notes.append(Note("most causes", text, columns=full))
    return notes
