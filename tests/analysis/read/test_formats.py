"""Each format gives the numbers of the CSV, and one that is not read is named."""

import bz2
import gzip
import io
import lzma
import pickle
import sqlite3
import tracemalloc
import zipfile
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from pandas.io.sas import sas_constants

from whichway.analysis.read import file as reading
from whichway.analysis.read import limits
from whichway.analysis.read.file import Options, read_table
from whichway.base.errors import InputError, NotInstalledError

FRAME = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 2)).round(4), columns=["a", "b"])
FRAME.loc[3, "a"], FRAME.loc[4, "b"] = np.nan, 0
CSV = FRAME.to_csv(index=False).encode()


def zipped(files):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return saved.getvalue()


PACKERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
    "zip": lambda data: zipped({"d/": "", "d/t.csv": data, "__MACOSX/d/._t.csv": "x"}),
}
WRITERS = {
    **{name: lambda f, path, p=p: path.write_bytes(p(CSV)) for name, p in PACKERS.items()},
    "records": lambda f, path: f.to_json(path, orient="records", indent=2),
    "lines": lambda f, path: f.to_json(path, orient="records", lines=True),
    "packed lines": lambda f, path: f.to_json(path, orient="records", lines=True, compression="xz"),
    "records of text": lambda f, path: f.astype(str).to_json(path, orient="records"),
    "feather": lambda f, path: f.to_feather(path),
    "stata 10": lambda f, path: f.to_stata(path, write_index=False, version=114),
    "stata 14": lambda f, path: f.to_stata(path, write_index=False, version=118),
    "spss": pyreadstat.write_sav,
    "packed spss": lambda f, path: pyreadstat.write_sav(f, path, compress=True),
    "sas transport 5": lambda f, path: pyreadstat.write_xport(f, path, file_format_version=5),
    "sas transport 8": pyreadstat.write_xport,
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table"


@pytest.mark.parametrize("name", WRITERS)
def test_a_format_gives_the_numbers_of_the_csv(path, name):
    WRITERS[name](FRAME, path)
    found = {each.name: each.numbers() for each in read_table(path).choose(None, None)}
    pd.testing.assert_frame_equal(pd.DataFrame(found), FRAME, check_exact=True)


@pytest.mark.parametrize("name", sorted(set(WRITERS) - {"sas transport 5", "sas transport 8"}))
def test_a_file_that_was_cut_short_is_called_damaged(path, name):
    WRITERS[name](FRAME, path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 + 3])
    with pytest.raises(InputError, match="file is damaged"):
        read_table(path)


def test_a_sas_file_goes_to_pandas(path, monkeypatch):
    """No free library writes one."""
    path.write_bytes(sas_constants.magic)
    with pytest.raises(InputError, match="SAS file is damaged"):
        read_table(path)
    columns = [
        SimpleNamespace(name="b", label="Body mass", format=""),
        SimpleNamespace(name="stay", label="", format="TIME"),
    ]
    reader = SimpleNamespace(columns=columns, read=lambda: FRAME.assign(stay=36 * 3600.0))
    monkeypatch.setattr(pd, "read_sas", lambda file, **options: nullcontext(reader))
    table = read_table(path)
    np.testing.assert_array_equal(table.find("b").numbers(), FRAME.b)
    assert table.find("b").label == "Body mass" and table.find("stay").numbers()[0] == 1.5


@pytest.mark.parametrize(
    ("write", "form"),
    [
        (pyreadstat.write_sav, "TIME8"),
        (pyreadstat.write_sav, "DTIME11"),
        (pyreadstat.write_xport, "TIME8."),
    ],
)
def test_a_duration_is_in_days_and_does_not_wrap(path, write, form):
    hours = np.array([2, 26, 50, np.nan, -3] * 6)
    write(FRAME.assign(stay=3600 * hours), path, variable_format={"stay": form})
    stay = read_table(path).find("stay")
    np.testing.assert_allclose(stay.numbers(), hours / 24)
    assert not stay.is_date


@pytest.mark.parametrize(
    "write", [pyreadstat.write_sav, pyreadstat.write_dta, pyreadstat.write_xport]
)
def test_a_column_has_its_variables_label(path, write):
    write(FRAME, path, column_labels={"a": "Age at entry"})
    assert [column.label for column in read_table(path).columns] == ["Age at entry", ""]


def test_a_column_has_the_missing_codes_that_spss_declares(path):
    frame = FRAME.assign(q=[1.5, -9, 98] * 10)
    declared = {"q": [{"lo": 97, "hi": 99}, -9]}
    labels = {"q": {-9: "Not at home"}}
    pyreadstat.write_sav(frame, path, missing_ranges=declared, variable_value_labels=labels)
    column = read_table(path).find("q")
    assert column.marked_missing == ("97 to 99", "-9 (Not at home)")
    np.testing.assert_array_equal(column.numbers()[:3], [1.5, np.nan, np.nan])


def test_a_column_has_the_missing_codes_that_stata_labels(path):
    frame = FRAME.assign(q=pd.Series([1, 2, "b"] * 10, dtype=object))
    labels = {"q": {"b": "Moved away"}}
    pyreadstat.write_dta(
        frame, path, missing_user_values={"q": ["b"]}, variable_value_labels=labels
    )
    column = read_table(path).find("q")
    assert column.marked_missing == (".b (Moved away)",)
    np.testing.assert_array_equal(column.numbers()[:3], [1, 2, np.nan])


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_value_labels_keep_their_order_unless_only_the_ends_have_them(path, write):
    frame = pd.DataFrame({"pain": [3, 1, 2] * 10, "scale": [1, 2, 7] * 10})
    labels = {"pain": {1: "none", 2: "mild", 3: "acute"}, "scale": {1: "never", 7: "always"}}
    write(frame, path, variable_value_labels=labels)
    pain, scale = read_table(path).choose("pain", "scale")
    assert pain.as_column().levels == ("none", "mild", "acute")
    assert (list(pain.numbers()[:3]), list(scale.numbers()[:3])) == ([2, 0, 1], [1, 2, 7])


def test_a_label_that_two_values_share_does_no_harm(path):
    labels = {"job": {1: "nurse", 2: "other", 3: "other"}, "sex": {1: "male", 2: "female"}}
    frame = FRAME.assign(job=[1, 2, 3] * 10, sex=[1, 2] * 15)
    pyreadstat.write_dta(frame, path, variable_value_labels=labels)
    assert read_table(path).find("sex").as_column().levels == ("male", "female")
    assert list(read_table(path).find("job").numbers()[:3]) == [1, 2, 3]


def test_spss_labels_survive_a_gap_and_a_nominal_measure_is_honoured(path):
    frame = FRAME.assign(pain=[np.nan, 1, 2, 3, 1] * 6, town=[1, 2, 3] * 10, site=[7, 8, 9] * 10)
    labels = dict.fromkeys(("pain", "town"), {1: "p", 2: "q", 3: "r"})
    nominal = dict.fromkeys(("town", "site", "a"), "nominal")
    pyreadstat.write_sav(frame, path, variable_value_labels=labels, variable_measure=nominal)
    kinds = [column.as_column().kind for column in read_table(path).columns]
    assert kinds == ["continuous", "continuous", "ordered", "nominal", "nominal"]


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
@pytest.mark.parametrize(
    ("labels", "values"),
    [
        ({1: "no", 2: "yes", 3: "Don't know"}, [0, 1, np.nan]),
        ({1: "no", 2: "don't know", 3: "yes"}, [0, 1, 2]),
        ({-8: "Proxy", 1: "no", 2: "yes"}, [np.nan, 0, 1]),
        ({-1: "worse", 0: "same", 1: "better"}, [0, 1, 2]),
        ({0: "No response", 1: "Partial response", 2: "Complete response"}, [0, 1, 2]),
        ({1: "no", 2: "yes", 9: "No response"}, [0, 1, np.nan]),
        ({1: "no", 2: "yes", 3: "Refused to answer"}, [0, 1, np.nan]),
        ({1: "Sound", 2: "Filled", 3: "Missing tooth"}, [0, 1, 2]),
        ({-1: "worse", 1: "better", 2: "much better"}, [0, 1, 2]),
        ({40: "", 97: "", 98: "98. Refused"}, [40, 97, np.nan]),
    ],
)
def test_a_code_that_is_labelled_as_no_answer_is_missing(path, write, labels, values):
    named = {code: label for code, label in labels.items() if label}
    write(FRAME.assign(q=[*labels] * 10), path, variable_value_labels={"q": named})
    column = read_table(path).find("q")
    np.testing.assert_array_equal(column.numbers()[:3], values)
    assert ("taken as missing" in str(column.notes)) == np.isnan(values).any()
    assert not np.isnan(read_table(path, Options(missing=[])).find("q").numbers()).any()


def test_minutes_and_seconds_are_a_duration(path):
    pyreadstat.write_sav(FRAME.assign(wait=43_200.0), path, variable_format={"wait": "MTIME8"})
    assert read_table(path).find("wait").numbers()[0] == 0.5


def test_a_reader_that_is_not_installed_names_its_extra(path, monkeypatch):
    pyreadstat.write_sav(FRAME, path)
    monkeypatch.setattr(reading, "find_spec", lambda name: None)
    with pytest.raises(NotInstalledError, match=r"SPSS .*\.\[formats\]"):
        read_table(path)


def database():
    connection = sqlite3.connect(":memory:")
    FRAME.to_sql("t", connection)
    return connection.serialize()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pickle.dumps(FRAME), "pickle format"),
        (database(), "SQLite format"),
        (FRAME.to_html().encode(), "HTML or XML format"),
        (gzip.compress(b"X\n\0\0\0\3\0\4"), "in R or MATLAB format"),
        (zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}), "OpenDocument"),
        (zipped({"a.csv": CSV, "b.csv": CSV}), "one table, not 'a.csv', 'b.csv'"),
        (gzip.compress(gzip.compress(gzip.compress(CSV))), "nested gzip"),
        (FRAME.to_json().encode(), "must be records"),
    ],
    ids=range(8),
)
def test_a_format_that_is_not_read_is_named(path, content, message):
    path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_table(path)


@pytest.mark.parametrize("title", [b'{"station": 7}', b"x" * 256 + b"mustard"], ids=["JSON", "tar"])
def test_a_title_does_not_make_text_another_format(path, title):
    path.write_bytes(title + b"\n" + CSV)
    np.testing.assert_array_equal(read_table(path).find("b").numbers(), FRAME.b)


@pytest.mark.parametrize("name", PACKERS)
def test_an_archive_is_refused_before_it_is_unpacked_in_memory(path, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_BYTES", 2 * 10**6)
    path.write_bytes(PACKERS[name](b"1,2\n3,4\n5,6\n" * 10**6))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="unpacked, the file is larger than the limit of 2 MB"):
            read_table(path)
        assert tracemalloc.get_traced_memory()[1] < 6 * 10**6
    finally:
        tracemalloc.stop()


def test_an_unreadable_parquet_column_harms_only_who_asks_for_it(path):
    days = pa.array([2**31 - 1] * 30, pa.date32())
    moments = pa.array([0] * 30, pa.timestamp("s", tz="Mars/Olympus"))
    pq.write_table(pa.table({**FRAME, "day": days, "at": moments, "list": [[1]] * 30}), path)
    table = read_table(path)
    assert [each.name for each in table.choose(None, None)] == ["a", "b"]
    for name in ("at", "list"):
        with pytest.raises(InputError, match=f"column '{name}'"):
            table.choose("a", name)


def test_a_header_line_makes_no_sense_for_a_file_with_its_own_names(path):
    FRAME.to_feather(path)
    with pytest.raises(InputError, match="Feather file names its own columns"):
        read_table(path, Options(header=2))


def test_one_column_can_be_read_again_with_codes_of_its_own(path):
    FRAME.assign(lead=["1.5", "BDL", "2"] * 10, tin=["3", "BDL", "4"] * 10).to_csv(path)
    table = read_table(path)
    lead = table.find("lead").with_missing(["bdl"])
    np.testing.assert_array_equal(lead.numbers()[:3], [1.5, np.nan, 2])
    assert table.find("tin").problem and lead.with_missing(None).problem

    labels = {"q": {1: "no", 2: "yes", 9: "Refused"}}
    pyreadstat.write_sav(FRAME.assign(q=[1, 2, 9] * 10), path, variable_value_labels=labels)
    answers = read_table(path).find("q")
    assert answers.with_missing([]).as_column().levels == ("no", "yes", "Refused")
    assert answers.with_missing([]).with_missing(None).as_column().levels == ("no", "yes")
