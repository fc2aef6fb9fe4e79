"""What the user has said about how a file is written."""

from collections.abc import Sequence
from typing import Any, NamedTuple

NONE = "none"  # what the command's flags take for False


class Options(NamedTuple):
    """What settles an ambiguous file. None leaves the choice to the file."""

    encoding: str | None = None
    sep: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    header: int | None = None  # the line of the names, from 1; 0 if there are none
    date_format: str | None = None
    missing: Sequence[Any] | None = None  # codes, as text or numbers; with [], none is guessed

    @property
    def missing_texts(self) -> list[str]:
        """The codes as cells would spell them, in lower case."""
        codes = self.missing or ()
        return [(f"{c:.15g}" if isinstance(c, float) else str(c)).strip().lower() for c in codes]

    @property
    def keeps_codes(self) -> bool:
        return self.missing is not None and (not len(self.missing) or NONE in self.missing)


DEFAULTS = Options()
