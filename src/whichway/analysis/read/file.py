"""Read a person's file into a `Table`. Its first bytes tell its format, not its name."""

import io
import json
import re
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from warnings import catch_warnings

from whichway.analysis.read import formats, limits
from whichway.analysis.read.columns import grid_columns
from whichway.analysis.read.grid import Grid
from whichway.analysis.read.layout import from_grid
from whichway.analysis.read.options import DEFAULTS, Options
from whichway.analysis.read.spelling import as_cell
from whichway.analysis.read.table import Table
from whichway.analysis.read.text import decode, split
from whichway.analysis.read.workbook import read_sheet
from whichway.base.errors import InputError, NotInstalledError, failing_as, listed

_STARTS = {  # of the formats that are read, and then of some that are not
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh\d1AY&SY",
    "xz": rb"\xfd7zXZ\0",
    "OpenDocument": rb"PK\x03\x04.{26}mimetype",
    "zip": rb"PK\x03\x04",
    "Parquet": rb"PAR1\x15",  # the fifth byte tells it from a first column named PAR1
    "Feather": rb"ARROW1\0",
    "Stata": rb"<stata_dta>|[q-s][\1\2]\x01",
    "SPSS": rb"\$FL[23]",
    "SAS": rb"\0{12}\xc2\xea\x81\x60",
    "SAS transport": rb"HEADER RECORD\*{7}LIB",
    "old or password-protected Excel": rb"\xd0\xcf\x11\xe0",
    "PDF": rb"%PDF",
    "HTML or XML": rb"(\xef\xbb\xbf)?\s*<(?i:\?xml|!doctype|html|table)\b",
    "R or MATLAB": rb"RD[ABX]\d\n|X\n\0\0\0|MATLAB \d\.\d MAT",
    "HDF5 or NetCDF": rb"\x89HDF|CDF[\1\2\5]",
    "NumPy or pickle": rb"\x93NUMPY|\x80[\2-\5]",
    "SQLite": rb"SQLite format 3\0",
    "7z, RAR, Zstandard or tar": rb"7z\xbc\xaf|Rar!\x1a|\(\xb5/\xfd|.{256}\0ustar",
}
_JSON = rb'\s*(\[\s*[{\[]|(?!\{.*\}\s*\n\s*[^{\s])\{\s*")'  # not one object above a table of text
_PACKERS = {"gzip": "gzip", "bzip2": "bz2", "xz": "lzma", "zip": "zipfile"}


def read_table(path: str | Path, options: Options = DEFAULTS) -> Table:
    """The path "-" is standard input."""
    sheet, header = options.sheet, options.header
    skip = max((header or 0) - 1, 0)
    data, kind = unpack(_read_bytes(path))
    _check_kind(kind, options)
    if kind is None:
        data = decode(data, options.encoding).encode(errors="replace")
        kind = "JSON" if re.match(_JSON, data) and not header else "text"
    # The formats' libraries have no common error for a damaged file, and warn about its styles.
    with failing_as(InputError, f"the {kind} file is damaged"), catch_warnings(action="ignore"):
        if kind == "JSON":
            return _from_json(data, options)
        if kind in formats.READERS:
            return formats.read_typed(kind, io.BytesIO(data), options)
        if kind == "xlsx":
            grid, notes = read_sheet(data, sheet, skip)
        else:
            grid, notes = split(data, options.sep, skip)
    del data
    if header and header not in grid.lines[:1]:
        raise InputError(f"--header {header} names no {grid.unit} with anything in it")
    return from_grid(grid, notes, options)


def _check_kind(kind: str | None, options: Options) -> None:
    if options.sheet is not None and kind != "xlsx":
        raise InputError("--sheet was given, but the file is not an xlsx workbook")
    if kind not in (None, "xlsx", *formats.READERS):
        raise InputError(f"the file is in {kind} format, which is not read; save it as xlsx or CSV")
    if kind in ("SPSS", "SAS transport") and not find_spec("pyreadstat"):
        advice = 'run pip install ".[formats]" in a clone of whichway'
        raise NotInstalledError(f"{kind} files need the 'formats' extra: {advice}")
    if options.header is not None and kind in formats.READERS:
        raise InputError(f"--header was given, but a {kind} file names its own columns")


def _read_bytes(path: str | Path) -> bytes:
    try:
        with sys.stdin.buffer if path == "-" else Path(path).open("rb") as file:
            data = file.read(limits.MAX_BYTES + 1)  # a pipe has no size until it is read
    except OSError as error:
        raise InputError(f"cannot read {str(path)!r}: {error.strerror}") from None
    limits.check_bytes(len(data), "the file")
    return data


def unpack(data: bytes, depth: int = 2) -> tuple[bytes, str | None]:
    """The file within any compression, and its format. None is text."""
    kind = next((kind for kind, start in _STARTS.items() if re.match(start, data, re.S)), None)
    if kind not in _PACKERS or not depth:
        return data, (f"nested {kind}" if kind in _PACKERS else kind)
    with failing_as(InputError, f"the {kind} file is damaged"):
        packer, packed = import_module(_PACKERS[kind]), io.BytesIO(data)
        if kind == "zip":
            archive = packer.ZipFile(packed)
            limits.check_bytes(sum(part.file_size for part in archive.infolist()))
            names = [name for name in archive.namelist() if not re.search(r"(^|/)(\.|$)", name)]
            if "[Content_Types].xml" in names or "xl/workbook.xml" in names:
                return data, "xlsx" if "xl/workbook.xml" in names else "an Office (not xlsx)"
            if len(names) != 1:
                raise InputError(f"the zip archive must hold one table, not {listed(names, 5)}")
        file = archive.open(names[0]) if kind == "zip" else packer.open(packed)
        limits.check_bytes(file.seek(limits.MAX_BYTES + 1))  # seeking unpacks but keeps nothing
        file.seek(0)
        return unpack(file.read(), depth - 1)


def _from_json(data: bytes, options: Options) -> Table:
    """A list of records, or a record on each line. Their cells are read as a sheet's are."""
    listing = data.lstrip().startswith(b"[")
    records = json.loads(data if listing else b"[%b]" % re.sub(rb"\}\s*\n\s*\{", b"},{", data))
    if len(records) < 2 or not all(isinstance(each, dict) for each in records):
        raise InputError('JSON must be records, as in [{"x": 1, "y": 2}, ...], or one on each line')
    names = list(dict.fromkeys(name for record in records for name in record))
    rows = ([as_cell(record.get(name)) for name in names] for record in records)
    grid = Grid(enumerate(rows, 1), "record")
    grid.mark_missing(options.missing_texts)
    return Table(tuple(grid_columns(grid, slice(0, None), names, options)), place=grid.place)
