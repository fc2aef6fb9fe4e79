"""Turn cells into numbers, without ever guessing between 1.234 and 1234."""

from functools import cached_property

import numpy as np
import pyarrow as pa

from whichway.analysis.read import spelling
from whichway.analysis.read.cells import Cells
from whichway.analysis.read.spelling import NUMBER, matches
from whichway.base.column import Column, Reading


class Numbers:
    """A column whose cells are numbers or missing."""

    def __init__(self, cells: Cells) -> None:
        self.cells, self.numbered = cells, cells.kinds == NUMBER

    @cached_property
    def valid(self) -> dict[str, np.ndarray]:
        """For each decimal mark, the cells that do not contradict it."""
        texts = self.cells.load()
        return {mark: ~self.numbered | matches(texts, spelling.NUMBER_WITH[mark]) for mark in ".,"}

    @property
    def marks(self) -> list[str]:
        """The decimal marks that some cell demands: 1.5 demands a point, and 1.500 neither."""
        return [mark for mark, rival in (".,", ",.") if not self.valid[rival].all()]

    def read(self, elsewhere: str | None) -> Reading:
        """`elsewhere` is the decimal mark that the table's other columns show."""
        cells, texts, numbered = self.cells, self.cells.load(), self.numbered
        if not numbered.any():
            raise cells.refuse("has no values", "formulas have none until a spreadsheet saves them")
        mark = cells.options.decimal or self._choose_mark(texts, elsewhere)
        if not self.valid[mark].all():
            fault = (
                f"has {cells.show(~self.valid[mark])}, which is no number with the mark {mark!r}"
            )
            raise cells.refuse(fault, "check --decimal")
        values = np.full(len(texts), np.nan)
        values[numbered] = spelling.to_floats(texts.filter(numbered), mark)
        if np.isinf(values).any():
            fault = f"has an infinity: {cells.show(np.isinf(values))}"
            raise cells.refuse(fault, "write NA there to leave the row out")
        if len(signs := spelling.signs(texts.filter(numbered))) > 1:
            found = " and ".join(repr(sign) if sign else "no unit" for sign in signs)
            raise cells.refuse(f"mixes numbers with {found}", "use one unit")
        bracketed = numbered & matches(texts, r".*\(.*")
        if bracketed.any() and (signed := (values < 0) & ~bracketed).any():
            fault = f"has {cells.show(bracketed)}, though it has a minus in {cells.show(signed)}"
            raise cells.refuse(fault, "remove the brackets")
        # Show the reading of a cell that, alone, could be a thousand times smaller, or positive.
        grouped = matches(texts, ".*,.*" if mark == "." else r".*\..*")
        doubtful = numbered & grouped & self.valid["."] & self.valid[","]
        notes = tuple(
            f"In column {cells.name!r}, {cells.show(rows)} was read as {values[rows][0]:.15g}."
            for rows in (doubtful & ~bracketed, bracketed)
            if rows.any()
        )
        return Reading(Column(cells.name, values), notes)

    def _choose_mark(self, texts: pa.Array, elsewhere: str | None) -> str:
        """Return the decimal mark that this column shows, or else the one that the others show."""
        cells, marks = self.cells, self.marks
        if len(marks) == 2:
            both = f"{cells.show(~self.valid[','])} and {cells.show(~self.valid['.'])}"
            raise cells.refuse(f"mixes decimal marks: {both}", "correct one of them")
        if marks or elsewhere:
            return marks[0] if marks else str(elsewhere)
        marked = matches(texts, r".*[.,].*") & self.numbered
        # Three decimals throughout are usual. 987 beside 1.234 is not, nor a point beside ";".
        fixed = matches(texts, r".*\..*|0")[self.numbered].all() and cells.separator != ";"
        if fixed or not marked.any():
            return "."
        fault = (
            f"has {cells.show(marked)}, which could have a decimal mark or a thousands separator"
        )
        raise cells.refuse(fault, "give the file's decimal mark with --decimal . or --decimal ,")
