"""The largest table that is read. Together these keep the reader within about 2 GB."""

from whichway.base.errors import InputError

MAX_BYTES = 250_000_000
MAX_CELLS = 25_000_000
MAX_COLUMNS = 100_000  # more than a genome has genes; even an empty column takes time and room
TRANSPOSE = "each variable should be a column, and each observation a row"
_FEWER = "save fewer rows or columns"


def check_bytes(size: int, what: str = "unpacked, the file") -> None:
    if size > MAX_BYTES:
        raise InputError(f"{what} is larger than the limit of {MAX_BYTES // 10**6} MB; {_FEWER}")


def check_shape(columns: int, cells: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{columns:,} columns exceed the limit of {MAX_COLUMNS:,}; {TRANSPOSE}")
    if cells > MAX_CELLS:
        raise InputError(f"the table has more cells than the limit of {MAX_CELLS:,}; {_FEWER}")
