"""Turn cells into numbers, without ever guessing between 1.234 and 1234."""

from functools import cached_property

import numpy as np
import pyarrow as pa

from whichway.analysis.read import spelling
from whichway.analysis.read.cells import Cells
from whichway.analysis.read.spelling import NUMBER, matches
from whichway.base.column import Column, Reading
from whichway.base.notes import Note

# The only numbers of plain digits and a point that a decimal comma could explain too.
_WHOLE_OR_THOUSANDS = r"[^.]*|[-+]?[1-9]\d{0,2}\.\d{3}([eE].*)?"
_MOST_DOSES = 10  # different amounts, beside which "none" may well be one more
_LEAST_ARM = 3  # rows


class Numbers:
    """A column whose cells are numbers or missing."""

    def __init__(self, cells: Cells) -> None:
        self.cells, self.numbered = cells, cells.kinds == NUMBER

    @cached_property
    def _are_plain(self) -> bool:
        """Such numbers need none of the long patterns, which are slow to build for each column."""
        return spelling.plain_floats(self.cells.load().filter(self.numbered)) is not None

    @cached_property
    def valid(self) -> dict[str, np.ndarray]:
        """For each decimal mark, the cells that do not contradict it."""
        texts = self.cells.load()
        if self._are_plain:
            with_comma = ~self.numbered | matches(texts, _WHOLE_OR_THOUSANDS)
            return {".": np.ones(len(texts), dtype=bool), ",": with_comma}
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
        self._refuse_none_as_an_amount(texts, values)
        notes = () if self._are_plain and mark == "." else self._on_spelling(texts, values, mark)
        return Reading(Column(cells.name, values), notes)

    def _refuse_none_as_an_amount(self, texts: pa.Array, values: np.ndarray) -> None:
        """Beside doses of 10 and 20, to take "none" as missing would drop the controls."""
        if self.numbered.all() or not (values[self.numbered] > 0).all():
            return
        told = self.cells.options.missing_texts
        unclear = spelling.is_among(texts, [word for word in ("none", "nil") if word not in told])
        if len(np.unique(values[self.numbered])) > _MOST_DOSES:
            unclear = unclear & ~matches(texts, "None")  # as Python writes a missing measurement
        if unclear.sum() >= _LEAST_ARM:
            word = texts.filter(unclear)[0].as_py()
            raise self.cells.refuse(
                f"has {self.cells.show(unclear)}, which could mean 0 or a missing value",
                f"write 0 there, or give --missing {self.cells.name}={word}",
            )

    def _on_spelling(self, texts: pa.Array, values: np.ndarray, mark: str) -> tuple[Note, ...]:
        """Refuse mixed signs. Show a cell that could be a thousand times smaller, or positive."""
        cells, numbered = self.cells, self.numbered
        signs = spelling.signs(texts.filter(numbered))
        if len(signs) > 1:
            found = " and ".join(repr(sign) if sign else "no unit" for sign in signs)
            raise cells.refuse(f"mixes numbers with {found}", "use one unit")
        bracketed = numbered & matches(texts, r".*\(.*")
        signed = (values < 0) & ~bracketed
        if bracketed.any() and signed.any():
            fault = f"has {cells.show(bracketed)}, though it has a minus in {cells.show(signed)}"
            raise cells.refuse(fault, "remove the brackets")
        grouped = matches(texts, ".*,.*" if mark == "." else r".*\..*")
        doubtful = numbered & grouped & self.valid["."] & self.valid[","]
        notes = []
        for rows in (doubtful & ~bracketed, bracketed):
            if rows.any():
                shown = f"{cells.show(rows)} was read as {values[rows][0]:.15g}"
                text = f"In column {cells.name!r}, {shown}."
                notes.append(Note("spelling of numbers", text, columns=[cells.name]))
        return tuple(notes)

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
