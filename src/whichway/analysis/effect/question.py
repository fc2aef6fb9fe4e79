"""What the user asks of `effect`, with each column by its exact name."""

from dataclasses import dataclass
from math import isfinite
from numbers import Real
from typing import Any, Literal

from whichway.analysis.describe.choices import Choices, column_for, columns_named
from whichway.analysis.inputs import checked_run
from whichway.analysis.read.table import Table
from whichway.base.errors import InputError

AMONG = ("all", "treated", "overlap")
# Options that cannot be combined, and why.
_CONFLICTS = {
    ("weights", "counts"): "a row either stands for others or is several; give one of them",
    ("instrument", "among"): "an instrument tells the effect only for those whom it moves",
    ("instrument", "by"): "run it on each subgroup's rows",
    ("instrument", "event"): "the censoring would have to be independent of the hidden causes",
    ("instrument", "graph"): "a graph is searched for an instrument if it has no valid covariates",
}


@dataclass(frozen=True, kw_only=True)
class Question:
    """For `counts` and `event`, False says that the table has no such column."""

    x: str
    y: str
    given: tuple[str, ...] = ()
    graph: Any = None
    at: Any = None
    among: str | None = None
    by: str | None = None
    weights: str | None = None
    counts: str | Literal[False] | None = None
    instruments: tuple[str, ...] = ()
    event: str | Literal[False] | None = None
    event_value: Any = None
    until: float | None = None
    seed: int = 0
    in_own_order: bool = False  # whether x is a Categorical, whose first arm is the reference

    @property
    def roles(self) -> list[tuple[str, str]]:
        """Each column that has a part of its own, after the words for that part."""
        named = [
            ("x", self.x),
            ("y", self.y),
            ("the weights", self.weights),
            ("the counts", self.counts),
            ("the event", self.event),
            *(("an instrument", name) for name in self.instruments),
        ]
        return [(role, name) for role, name in named if name]

    @property
    def subgroups(self) -> list[str]:
        """The column of `by`, if there is one. It is adjusted for too."""
        return [self.by] if self.by else []

    def require_apart(self, choices: Choices) -> None:
        if self.event and choices.time:
            raise InputError(
                "--time cannot be combined with --event: y is the time that each row lasted; to "
                "adjust for a date of entry, name it with --given"
            )
        for column in choices.columns:
            stated = "time" if column is choices.time else "group"
            for role, name in self.roles:
                if name == column.name:
                    role = "x or y" if role in ("x", "y") else role
                    raise InputError(f"column {name!r} cannot be both the {stated} and {role}")


def checked_question(
    table: Table,
    x: str,
    y: str,
    *,
    given: Any,
    graph: Any,
    at: Any,
    among: Any,
    by: Any,
    weights: Any,
    counts: Any,
    instrument: Any,
    event: Any,
    until: Any,
    seed: Any,
) -> Question:
    def name_of(role: str, name: Any) -> Any:
        column = column_for(role, table, name)
        return column.name if column else column

    event_value = None
    if isinstance(event, tuple | list) and len(event) == 2:
        event, event_value = event
    if among is not None and not (isinstance(among, str) and among in AMONG):
        raise InputError(f"among must be 'all', 'treated' or 'overlap', not {among!r:.40}")
    instruments = columns_named(table, None if instrument is False else instrument)
    question = Question(
        x=x,
        y=y,
        given=tuple(column.name for column in columns_named(table, given)),
        graph=graph,
        at=at,
        among=among,
        by=name_of("subgroups' column", by) or None,
        weights=name_of("weights", weights) or None,
        counts=name_of("counts", counts),
        instruments=tuple(column.name for column in instruments),
        event=name_of("event", event),
        event_value=event_value,
        until=_checked_until(until),
        seed=checked_run(seed).seed,
    )
    _require_one_role_each(question)
    require_no_conflict(question, question.instruments)
    return question


def require_no_conflict(question: Question, instruments: tuple[str, ...]) -> None:
    """The `instruments` are the user's, or those that a graph has given."""
    if question.until is not None and not question.event:
        raise InputError("--until needs --event, the column that says whose time was censored")
    asked = {
        "weights": question.weights,
        "counts": question.counts,
        "instrument": instruments,
        "among": question.among,
        "by": question.by,
        "event": question.event,
        "graph": question.graph is not None and question.instruments,
    }
    for (first, second), why in _CONFLICTS.items():
        if asked[first] and asked[second]:
            own = first != "instrument" or question.instruments
            option = f"--{first}" if own else "the instrument that the graph needs"
            raise InputError(f"{option} cannot be combined with --{second}: {why}")


def _checked_until(until: Any) -> float | None:
    if until is None:
        return None
    if isinstance(until, bool) or not isinstance(until, Real) or not isfinite(until) or until <= 0:
        raise InputError(f"--until must be a time above 0, in the units of y, not {until!r:.40}")
    return float(until)


def _require_one_role_each(question: Question) -> None:
    if question.x == question.y:
        raise InputError(f"x and y both name column {question.x!r}")
    roles = dict.fromkeys(question.subgroups, "the subgroups' column")
    roles |= dict.fromkeys(question.given, "a covariate")
    for role, name in question.roles:
        if name in roles:
            raise InputError(f"column {name!r} cannot be both {roles[name]} and {role}")
        roles[name] = role
