"""Files that record their columns' names and types. Each reader takes the open file."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from importlib import import_module
from io import BytesIO

import pandas as pd
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from whichway.data.table.limits import check_bytes, check_shape


def parquet(file: BytesIO) -> pd.DataFrame:
    source = ParquetFile(file)
    return _from_batches(source.iter_batches(4096), source.schema_arrow)


def feather(file: BytesIO) -> pd.DataFrame:
    source = pa.ipc.open_file(file)
    return _from_batches(map(source.get_batch, range(source.num_record_batches)), source.schema)


def stata(file: BytesIO) -> pd.DataFrame:
    return _labelled(file, lambda labels: pd.read_stata(file, convert_categoricals=labels))


def spss(file: BytesIO) -> pd.DataFrame:
    read = partial(import_module("pyreadstat").read_sav, file, formats_as_ordered_category=True)
    about = read(metadataonly=True)[1]  # its rows may be compressed
    check_shape(width := len(about.column_names), width * (about.number_rows or 0))
    return _labelled(file, lambda labels: read(apply_value_formats=labels)[0])


def sas(file: BytesIO) -> pd.DataFrame:
    return pd.read_sas(file, format="sas7bdat", encoding="infer")


def sas_transport(file: BytesIO) -> pd.DataFrame:
    # pandas reads only the older version, and its 0 as 5e-79.
    return import_module("pyreadstat").read_xport(file)[0]


def _from_batches(batches: Iterable[pa.RecordBatch], schema: pa.Schema) -> pd.DataFrame:
    """The columns keep Arrow's types, since converting one may fail."""
    kept, size, rows = [], 0, 0
    for batch in batches:
        check_bytes(size := size + batch.nbytes)
        check_shape(len(schema), len(schema) * (rows := rows + len(batch)))
        kept.append(batch)
    return pa.Table.from_batches(kept, schema).to_pandas(types_mapper=pd.ArrowDtype)


def _labelled(file: BytesIO, read: Callable[[bool], pd.DataFrame]) -> pd.DataFrame:
    """A column is categories if all its values have labels, and not just a scale's ends."""
    file.seek(0)
    frame = read(False)
    file.seek(0)
    with suppress(ValueError):  # Stata lets two values share a label, and pandas does not
        for name, column in read(True).select_dtypes("category").items():
            if pd.api.types.infer_dtype(column.cat.categories) == "string":
                frame[name] = column
    return frame
