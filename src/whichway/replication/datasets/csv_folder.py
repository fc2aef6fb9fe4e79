"""A researcher's own benchmark: `labels.csv`, and a `<pair>.csv` for each of its rows."""

import csv
import io
import logging
from pathlib import Path

import numpy as np

from whichway.analysis.read.file import read_table
from whichway.analysis.read.text import decode
from whichway.base.column import Array
from whichway.base.errors import InputError
from whichway.replication.datasets.labelled import LabelledPair, as_truth, as_weight

log = logging.getLogger(__name__)

_LABELS = "labels.csv"
_NEEDED = {"pair", "truth"}


def read_csv_folder(folder: Path) -> list[LabelledPair]:
    pairs = []
    for row in _read_labels(_existing(folder / _LABELS)):
        name, where = row["pair"], f"{_LABELS}, pair {row['pair']!r}"
        truth, weight = as_truth(row["truth"], where), as_weight(row.get("weight") or 1, where)
        x, y, problem = _read_pair(_existing(folder / f"{name}.csv"))
        pairs.append(LabelledPair(name, x, y, truth, weight, row.get("group", ""), problem))
    listed = {_LABELS, *(f"{pair.name}.csv" for pair in pairs)}
    for name in sorted({path.name for path in folder.glob("[!.]*.csv")} - listed):
        log.warning("%s is left out, since %s does not list it", folder / name, _LABELS)
    return pairs


def listed_files(folder: Path) -> list[Path]:
    """The files that `labels.csv` names, which may lie in subfolders."""
    return [folder / f"{row['pair']}.csv" for row in _read_labels(_existing(folder / _LABELS))]


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"{path} is missing")
    return path


def _read_labels(path: Path) -> list[dict[str, str]]:
    """The rows below the header, which is known by its names. It tells the separator too."""
    try:
        text = decode(path.read_bytes(), None)
    except InputError:
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252") from None
    for separator in ",;\t|":
        lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        rows = ([cell.strip() for cell in line] for line in lines)
        for header in rows:
            names = [name.casefold() for name in header]
            if set(names) >= _NEEDED:
                return [_by_name(names, row, separator, path) for row in rows if any(row)]
    raise InputError(f"{path} needs the columns 'pair' and 'truth'")


def _by_name(names: list[str], cells: list[str], separator: str, path: Path) -> dict[str, str]:
    if any(cells[len(names) :]):
        raise InputError(f"{path} has more cells than names in the row of {cells[0]!r}")
    row = dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
    if separator != "," and "weight" in row:
        row["weight"] = row["weight"].replace(",", ".")
    return row


def _read_pair(path: Path) -> tuple[Array, Array, str]:
    """The two columns, as the command would read them, or else why they cannot be used."""
    try:
        table = read_table(path)
    except InputError as error:
        return np.empty(0), np.empty(0), str(error)
    # Row names or a column of remarks may stand beside the two.
    columns = table.columns if len(table.columns) == 2 else [c for c in table.columns if c.numeric]
    if len(columns) != 2:
        raise InputError(f"{path} must have two columns of numbers, not {len(columns)}")
    try:
        for note in table.notes_on(columns, chosen=False):
            log.warning("%s: %s", path, note)
        return columns[0].numbers(), columns[1].numbers(), ""
    except InputError as error:
        return np.empty(0), np.empty(0), str(error)
