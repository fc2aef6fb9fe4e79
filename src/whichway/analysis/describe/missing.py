"""Decide which numbers of a table are missing codes: stated, evident or doubtful."""

from functools import cached_property
from typing import NamedTuple

from whichway.analysis.describe.choices import MissingCodes
from whichway.analysis.describe.codes import (
    Code,
    Lies,
    Suspect,
    blanked,
    holds,
    sharing_column,
    suspects,
)
from whichway.analysis.describe.decisions import MISSING_CODE, Decision, flag
from whichway.analysis.read.options import NONE
from whichway.analysis.read.table import Table, TableColumn
from whichway.base.column import Column


class Codes(NamedTuple):
    """The numbers of one column that are missing, and those that may be."""

    missing: tuple[Code, ...]
    doubtful: tuple[Code, ...]
    decisions: tuple[Decision, ...]


class CodeFinder:
    """Judges each column once. It reads the others only if that column leaves a doubt."""

    def __init__(self, table: Table, stated: MissingCodes) -> None:
        self._table = table
        self._stated = stated
        self._found: dict[str, Codes] = {}

    def codes_in(self, name: str) -> Codes:
        if name not in self._found:
            self._found[name] = self._judge(self._table.find(name))
        return self._found[name]

    def _judge(self, source: TableColumn) -> Codes:
        column = source.as_column() if source.problem else source.as_variable()
        stated = self._stated.numbers_in(source.name)
        missing = [code for code in stated if holds(column, code).any()]
        decisions = [_stated(column, code) for code in missing]
        doubtful: list[Code] = []
        # Who names codes for this very column has looked at it, and has named them all.
        is_settled = bool(self._stated.own_numbers(source.name))
        for suspect in self._suspects_in(source):
            if reason := self._why_evident(suspect):
                missing.append(suspect.value)
                decisions.append(_evident(suspect, reason))
            elif suspect.lies is Lies.APART and not is_settled:
                doubtful.append(suspect.value)
                decisions.append(_doubtful(suspect.column, suspect.value))
        for number, label in source.maybe_missing.items():
            code = label if label in column.levels else number
            if not is_settled and code not in (*missing, *doubtful):
                doubtful.append(code)
                decisions.append(_doubtful(column, code))
        return Codes(tuple(missing), tuple(doubtful), tuple(decisions))

    def _why_evident(self, suspect: Suspect) -> str | None:
        if suspect.lies is Lies.FAR:
            return "it lies far from all the other values"
        if other := sharing_column(suspect, self._all_suspects):
            return f"the same rows hold a code in {other!r}, which is otherwise unrelated"
        return None

    def _suspects_in(self, column: TableColumn) -> list[Suspect]:
        has_numbers = column.numeric or column.read_as_variable
        if not has_numbers or column.problem or self._stated.keeps_values(column.name):
            return []
        return suspects(blanked(column.as_variable(), self._stated.numbers_in(column.name)))

    @cached_property
    def _all_suspects(self) -> list[Suspect]:
        columns = sorted(self._table.columns, key=lambda each: each.name)
        return [suspect for column in columns for suspect in self._suspects_in(column)]


def code_flag(name: str, code: Code = NONE) -> str:
    """Return the flag that makes a code missing in one column, or without one keeps them all."""
    return flag("missing", f"{name}={code if isinstance(code, str) else written(code)}")


def written(code: Code) -> str:
    if isinstance(code, str):
        return repr(code)
    return f"{code:.7g}" if code % 1 or abs(code) > 1e15 else f"{code:.0f}"


def _stated(column: Column, code: float) -> Decision:
    return Decision(MISSING_CODE, (column.name,), "stated", f"{_taken(column, code)}.")


def _evident(suspect: Suspect, reason: str) -> Decision:
    name = suspect.column.name
    text = (
        f"{_taken(suspect.column, suspect.value)}, because {reason}. "
        f"To keep it, give {code_flag(name)}."
    )
    return Decision(MISSING_CODE, (name,), "evident", text)


def _doubtful(column: Column, code: Code) -> Decision:
    text = (
        f"In column {column.name!r}, {written(code)} was kept as a value, in "
        f"{holds(column, code).sum():,} of its rows, but it could be a code for missing. "
        f"To settle it, give {code_flag(column.name, code)} or {code_flag(column.name)}."
    )
    return Decision(MISSING_CODE, (column.name,), "doubtful", text)


def _taken(column: Column, code: float) -> str:
    rows = holds(column, code).sum()
    return (
        f"In column {column.name!r}, {written(code)} was taken as missing, in {rows:,} of its rows"
    )
