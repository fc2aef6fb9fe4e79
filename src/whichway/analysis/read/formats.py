"""Files that record their columns' names and types. Each reader takes the open file."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from importlib import import_module
from io import BytesIO
from string import ascii_lowercase
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from whichway.analysis.read.frame import from_frame
from whichway.analysis.read.limits import check_bytes, check_shape
from whichway.analysis.read.options import Options
from whichway.analysis.read.table import Table, TableColumn
from whichway.analysis.read.value_labels import with_labels

_STATA_DOT_A = 2_147_483_622  # how a table of value labels writes .a, which .b to .z follow
_DURATION = re.compile(r"([DM]?TIME|HHMM|HOUR|MMSS)[\d.]*")  # SPSS's and SAS's formats of seconds


class Typed(NamedTuple):
    """A table, and what its file says about the columns, by their names."""

    frame: pd.DataFrame
    labels: Mapping[str, str | None] = {}  # of the variables
    value_labels: Mapping[str, Mapping[Any, str]] = {}
    nominal: Collection[str] = ()
    marked_missing: Mapping[str, tuple[str, ...]] = {}


def read_typed(kind: str, file: BytesIO, options: Options) -> Table:
    typed = READERS[kind](file)
    check_shape(typed.frame.shape[1], typed.frame.size)
    table = from_frame(typed.frame, options, index=True)
    return replace(table, columns=tuple(_as_marked(column, typed) for column in table.columns))


def _as_marked(column: TableColumn, typed: Typed) -> TableColumn:
    name = column.name
    column = replace(
        column,
        label=(typed.labels.get(name) or "").strip(),
        marked_missing=typed.marked_missing.get(name, ()),
    )
    if name not in typed.value_labels and name not in typed.nominal:
        return column
    labelled = with_labels(column, typed.value_labels.get(name, {}), nominal=name in typed.nominal)
    return replace(
        labelled, reread=lambda options: _as_marked(column.with_missing(options.missing), typed)
    )


def parquet(file: BytesIO) -> Typed:
    source = ParquetFile(file)
    return _from_batches(source.iter_batches(4096), source.schema_arrow)


def feather(file: BytesIO) -> Typed:
    source = pa.ipc.open_file(file)
    return _from_batches(map(source.get_batch, range(source.num_record_batches)), source.schema)


def stata(file: BytesIO) -> Typed:
    # Its own conversion fails for all columns if two values of one share a label.
    with pd.read_stata(file, convert_categoricals=False, iterator=True) as reader:
        frame = reader.read()
        sets = reader.value_labels()
        used = zip(frame.columns, reader._lbllist, strict=True)  # pandas has no public name for it
        labels = reader.variable_labels()
    value_labels = {name: sets[key] for name, key in used if key in sets}
    marked = {name: _stata_codes(each) for name, each in value_labels.items()}
    return Typed(frame, labels, value_labels, marked_missing=marked)


def _stata_codes(labels: Mapping[Any, str]) -> tuple[str, ...]:
    """Return those of the missing values .a to .z that have a label."""
    letters = enumerate(ascii_lowercase, _STATA_DOT_A)
    return tuple(f".{letter} ({labels[code]})" for code, letter in letters if code in labels)


def spss(file: BytesIO) -> Typed:
    read = import_module("pyreadstat").read_sav
    about = read(file, metadataonly=True, user_missing=True)[1]  # its rows may be compressed
    width = len(about.column_names)
    check_shape(width, width * (about.number_rows or 0))
    frame, _ = _read_with_durations(read, file)  # the codes that it declares missing come as NaN
    value_labels = about.variable_value_labels
    nominal = {name for name, measure in about.variable_measure.items() if measure == "nominal"}
    marked = {
        name: tuple(
            _spss_code(span["lo"], span["hi"], value_labels.get(name, {})) for span in spans
        )
        for name, spans in about.missing_ranges.items()
    }
    return Typed(frame, about.column_names_to_labels, value_labels, nominal, marked)


def _spss_code(low: Any, high: Any, labels: Mapping[Any, str]) -> str:
    """Return a missing value of SPSS, which may be text, or a range of numbers."""
    if low != high:
        return f"{low:.15g} to {high:.15g}"
    code = low if isinstance(low, str) else f"{low:.15g}"
    return f"{code} ({labels[low]})" if low in labels else code


def sas(file: BytesIO) -> Typed:
    with pd.read_sas(file, format="sas7bdat", encoding="infer", iterator=True) as reader:
        frame = reader.read()
    for column in reader.columns:
        if _DURATION.fullmatch(column.format):
            frame[column.name] = pd.to_timedelta(frame[column.name], unit="s")
    return Typed(frame, {column.name: column.label for column in reader.columns})


def sas_transport(file: BytesIO) -> Typed:
    # pandas reads only the older version, and its 0 as 5e-79.
    frame, about = _read_with_durations(import_module("pyreadstat").read_xport, file)
    return Typed(frame, about.column_names_to_labels)


def _read_with_durations(read: Callable[..., Any], file: BytesIO) -> tuple[pd.DataFrame, Any]:
    """pyreadstat makes a duration a time of day, so that 26 hours would be 2."""
    file.seek(0)
    frame, about = read(file)
    formats = about.original_variable_types
    timed = [
        name
        for name, cells in frame.items()
        if pd.api.types.infer_dtype(cells) == "time" or _DURATION.fullmatch(formats[name] or "")
    ]
    if timed:
        file.seek(0)
        seconds, _ = read(file, usecols=timed, disable_datetime_conversion=True)
        for name in timed:
            frame[name] = pd.to_timedelta(seconds[name], unit="s")
    return frame, about


def _from_batches(batches: Iterable[pa.RecordBatch], schema: pa.Schema) -> Typed:
    """The columns keep Arrow's types, since converting one may fail."""
    kept, size, rows = [], 0, 0
    for batch in batches:
        size += batch.nbytes
        rows += len(batch)
        check_bytes(size)
        check_shape(len(schema), len(schema) * rows)
        kept.append(batch)
    return Typed(pa.Table.from_batches(kept, schema).to_pandas(types_mapper=pd.ArrowDtype))


READERS = {
    "Parquet": parquet,
    "Feather": feather,
    "Stata": stata,
    "SPSS": spss,
    "SAS": sas,
    "SAS transport": sas_transport,
}
