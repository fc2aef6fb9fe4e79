"""Files that record their columns' names and types. Each reader takes the open file."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib import import_module
from io import BytesIO
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from whichway.analysis.read.frame import from_frame
from whichway.analysis.read.limits import check_bytes, check_shape
from whichway.analysis.read.options import Options
from whichway.analysis.read.table import Table
from whichway.analysis.read.value_labels import with_labels


class Typed(NamedTuple):
    frame: pd.DataFrame
    labels: Mapping[str, Mapping[Any, str]] = {}  # of the values, by column
    nominal: tuple[str, ...] = ()


def read_typed(kind: str, file: BytesIO, options: Options) -> Table:
    frame, labels, nominal = READERS[kind](file)
    check_shape(frame.shape[1], frame.size)
    table = from_frame(frame, options, index=True)
    columns = (
        with_labels(each, labels.get(each.name, {}), nominal=each.name in nominal)
        if each.name in labels or each.name in nominal
        else each
        for each in table.columns
    )
    return replace(table, columns=(*columns,))


def parquet(file: BytesIO) -> Typed:
    source = ParquetFile(file)
    return _from_batches(source.iter_batches(4096), source.schema_arrow)


def feather(file: BytesIO) -> Typed:
    source = pa.ipc.open_file(file)
    return _from_batches(map(source.get_batch, range(source.num_record_batches)), source.schema)


def stata(file: BytesIO) -> Typed:
    # Its own conversion fails for all columns if two values of one share a label.
    with pd.read_stata(file, convert_categoricals=False, iterator=True) as reader:
        frame, sets = reader.read(), reader.value_labels()
        used = zip(frame.columns, reader._lbllist, strict=True)  # pandas has no public name for it
    return Typed(frame, {name: sets[key] for name, key in used if key in sets})


def spss(file: BytesIO) -> Typed:
    read = import_module("pyreadstat").read_sav
    about = read(file, metadataonly=True)[1]  # its rows may be compressed
    check_shape(width := len(about.column_names), width * (about.number_rows or 0))
    file.seek(0)
    frame, about = read(file)  # the codes that the file declares missing come as NaN
    nominal = (name for name, measure in about.variable_measure.items() if measure == "nominal")
    return Typed(frame, about.variable_value_labels, (*nominal,))


def sas(file: BytesIO) -> Typed:
    return Typed(pd.read_sas(file, format="sas7bdat", encoding="infer"))


def sas_transport(file: BytesIO) -> Typed:
    # pandas reads only the older version, and its 0 as 5e-79.
    return Typed(import_module("pyreadstat").read_xport(file)[0])


def _from_batches(batches: Iterable[pa.RecordBatch], schema: pa.Schema) -> Typed:
    """The columns keep Arrow's types, since converting one may fail."""
    kept, size, rows = [], 0, 0
    for batch in batches:
        check_bytes(size := size + batch.nbytes)
        check_shape(len(schema), len(schema) * (rows := rows + len(batch)))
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
