"""However a table is saved, it gives the same numbers, or a message that names the cause."""

import csv
import io
import zipfile
from datetime import date
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whichway.analysis.read import limits
from whichway.analysis.read.file import read_table
from whichway.base.errors import InputError

rng = np.random.default_rng(0)
X, Y = rng.uniform(0, 3000, 30).round(1), rng.normal(5, 10, 30).round(2)
NAMES = ("Höhe (m)", "temperature °C")
FRAME = pd.DataFrame({NAMES[0]: X, NAMES[1]: Y})
HEADER = ",".join(NAMES) + "\n"
GERMAN = str.maketrans(",.", ".,")


def rows(template="{x},{y}", table=None):
    text = "".join(
        template.format(x=x, y=y, n=n) + "\n" for n, (x, y) in enumerate(zip(X, Y, strict=True), 1)
    )
    return text.translate(table or {})


CLEAN = HEADER + rows()


def with_line(line, at=4, text=CLEAN):
    lines = text.splitlines()
    return "\n".join([*lines[: at - 1], line, *lines[at - 1 :]])


SEMICOLONS = HEADER.replace(",", ";")


def numbers(table, x=None, y=None):
    return [column.numbers() for column in table.choose(x, y)]


def assert_clean(table, names=NAMES):
    assert tuple(column.name for column in table.choose(None, None)) == names
    np.testing.assert_array_equal(numbers(table), [X, Y])


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, content in sheets.items():
        sheet = book.create_sheet(title)
        for row in content:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


SHEET = [NAMES, *zip(X.tolist(), Y.tolist(), strict=True)]
SAME = {
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "aligned": '"Höhe (m)"  "temperature °C"\n' + rows("  {x:>9} \t {y:>9} "),
    "space after comma": CLEAN.replace(",", ", "),
    "decimal commas": SEMICOLONS + rows("{x};{y}", GERMAN),
    "quoted decimal commas": HEADER + rows('"{x}";"{y}"', GERMAN).replace(";", ","),
    "decimal commas and spaces": '"Höhe (m)" "temperature °C"\n' + rows("{x} {y}", GERMAN),
    "thousands commas": HEADER + rows('"{x:,}",{y}'),
    "thousands points": SEMICOLONS + rows("{x:,};{y}", GERMAN),
    "thousands spaces": SEMICOLONS + rows("{x:,};{y}", {44: "\u202f", 46: ","}),
    "thousands apostrophes": SEMICOLONS + rows("{x:,};{y}", {44: "'"}),
    "signs and units": HEADER + rows("${x},{y:+}%", {45: "−"}),
    "full-width digits": HEADER + rows(table=str.maketrans("12.-", "１２．－")),
    "exponents": HEADER + rows("{x:.6E},{y:.6e}"),
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "windows-1252": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "empty rows": "\n" + with_line(",\n \n") + "\n,\n\n",
    "trailing separators": HEADER + rows("{x},{y},"),
    "one trailing separator": CLEAN.replace(f"{Y[3]}\n", f"{Y[3]},\n"),
    "text and dates": "site,day," + HEADER + rows('"plot {n}, west",{n} Jan 2024,{x},{y}'),
    "pandas index": FRAME.to_csv(),
    "pandas index read back": "Unnamed: 0," + HEADER + rows("{n},{x},{y}"),
    "write.csv": '"",' + HEADER + rows('"{n}",{x},{y}'),
    "write.table": '"Höhe (m)" "temperature °C"\n' + rows('"{n}" {x} {y}'),
    "write.table with names": HEADER.replace(",", "\t") + rows("site {n}\t{x}\t{y}"),
    "xlsx": workbook(data=SHEET),
    "xlsx with text numbers": workbook(
        data=[NAMES, (str(X[0]).replace(".", ","), Y[0]), *SHEET[2:]]
    ),
    "xlsx off the corner": workbook(data=[(), *((None, date(2024, 1, 1), *row) for row in SHEET)]),
    "parquet": FRAME.assign(site="a", day=pd.Timestamp(0), dry=True).to_parquet(),
    "parquet with an index": FRAME.set_axis(pd.Index(X.argsort(), name="id")).to_parquet(),
    "parquet decimals": FRAME.map(lambda value: Decimal(f"{value:.2f}")).to_parquet(),
}


@pytest.mark.parametrize("name", SAME)
def test_a_file_as_people_save_it_gives_the_clean_numbers(read, name):
    table = read(SAME[name])
    assert_clean(table)
    assert table.notes == ()


SURROUNDED = {
    "title": ("Survey of 2024, final\n\n" + CLEAN, "Line 1, above"),
    "details": ("Exported by,the logger\nRows,30\nSize,3,4\n\n" + CLEAN, "3 lines above"),
    "sep line": ("sep=;\n" + CLEAN.replace(",", ";"), "Line 1, above"),
    "groups": ("Measured,\n" + CLEAN, "Line 1, above"),
    "units": (HEADER + "m,°C\n" + rows(), "Line 2, above"),
    "one unit": (HEADER + "m,-\n" + rows(), "Line 2, above"),
    "source": (CLEAN + "Source: a survey\n", "Line 32, below"),
    "total": ("site," + HEADER + rows("s{n},{x},{y}") + "Total,1,2\n", "Line 32, below"),
    "bare total": (CLEAN + f"{X.sum():.1f},{Y.sum():.2f}\n", "Line 32 holds the totals"),
    "statistics": ("site," + HEADER + rows("s{n},{x},{y}") + "Mean,1,2\nSD,1,2", "2 lines below"),
    "more statistics": (
        "site," + HEADER + rows("s{n},{x},{y}") + "Mean value,1,2\nSD,1,2\nSE,1,2\nN,30,30",
        "4 lines below",
    ),
    "extremes": ("site," + HEADER + rows("s{n},{x},{y}") + "Min,1,2\nMax,3,4", "2 lines below"),
    "label on the right": (
        HEADER.replace("\n", ",remark\n") + rows("{x},{y},") + "1,2,mean",
        "Line 32, below",
    ),
    "row names among commas": (HEADER + rows("{n},{x},{y}"), "one name short"),
    "xlsx title": (workbook(data=[["Survey"], [], *SHEET]), "Row 1, above"),
    "xlsx cover": (workbook(about=[["Survey"]], data=SHEET), "Sheet 'data'"),
}


@pytest.mark.parametrize("name", SURROUNDED)
def test_what_surrounds_the_data_is_skipped_with_a_note(read, name):
    content, note = SURROUNDED[name]
    table = read(content)
    assert_clean(table)
    assert note in " ".join(table.notes)


@pytest.mark.parametrize(
    "content",
    [
        rows(),
        rows("{x} {y}"),
        rows("{x};{y}", GERMAN),
        rows("{x} {y}", GERMAN),
        "A title\n" + rows(),
    ],
    ids=range(5),
)
def test_without_a_header_the_first_row_is_data(read, content):
    assert_clean(read(content), ("column 1", "column 2"))


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("# a b\n" + rows("{x} {y}"), ("a", "b")),
        ("0,1\n" + rows(), ("0", "1")),
        (",0,1\n" + rows("{n},{x},{y}"), ("0", "1")),
        ("country,2019,2020\n" + rows("c{n},{x:.2f},{y}"), ("2019", "2020")),
        ("dose,2020\n" + rows(), ("dose", "2020")),
        ("a,a\n" + rows(), ("a (column 1)", "a (column 2)")),
        ("PAR1,PAR2\n" + rows(), ("PAR1", "PAR2")),
        ("<5,>65\n" + rows(), ("<5", ">65")),
        ("Na,K\n" + rows(), ("Na", "K")),
        ("site,Na,Cl\n" + rows("s{n},{x},{y}"), ("Na", "Cl")),
        ("=1+1,<b>$a_b$ 50%\n" + rows(), ("=1+1", "<b>$a_b$ 50%")),
        (workbook(data=[("dose", 2.5), *SHEET[1:]]), ("dose", "2.5")),
        ("温度,Δt 👨‍🔧\n" + rows(), ("温度", "Δt 👨‍🔧")),
    ],
    ids=range(13),
)
def test_unusual_names(read, content, names):
    assert_clean(read(content), names)


@pytest.mark.parametrize("spelling", ["", "NA", "n/a", "NaN", "NULL", "#N/A", "#DIV/0!", ".", "-"])
@pytest.mark.parametrize("header", [HEADER, ""])
def test_a_missing_value_keeps_its_row(read, header, spelling):
    x, y = numbers(read(f"{header}{spelling},7\n{rows()}"))
    np.testing.assert_array_equal([x, y], [[np.nan, *X], [7, *Y]])


def test_rows_that_only_look_like_summaries_are_data(read):
    assert_clean(read("kind," + HEADER + rows("total,{x},{y}")))
    states = "state," + HEADER + rows("s{n},{x},{y}")
    assert_clean(read(states.replace("s30,", "SD,")))
    assert_clean(read(states.replace("s29,", "SD,").replace("s30,", "SE,") + "Source: a survey"))
    assert "Line 32 is labelled as" in read(states + "Mean,1,2\nKurtosis,3,4").notes[0]
    table = read(states.replace("s9,", "North total,"))
    assert_clean(table)
    assert "Line 10 is labelled as a total" in table.notes[0]


def test_a_short_row_and_a_row_of_several_lines_are_reported(read):
    assert "Line 4 has too few cells" in read(with_line("1.5")).notes[0]
    ditto = with_line('1,2,"\n3,4,"', text="a,b,remark\n" + rows("{x},{y},dry"))
    assert "Lines 4 to 5 were read as one row" in read(ditto).notes[0]


WHOLE = "a;b\n" + rows("{x:,.0f};{n}")
BAD = {
    "empty": ("\n\n", "empty"),
    "header only": (HEADER, "no rows"),
    "one column": ("a\n" + rows("{x}"), "one column"),
    "no numbers": ("a,b\n" + rows("p,q"), "none is numeric"),
    "dirty cell": (with_line("about 3,4"), "'about 3' in line 4"),
    "dirty first cell": (with_line("<0.1,4", at=2), "'<0.1' in line 2"),
    "censored first row": (with_line("<0.1,<0.2", at=2), "'<0.1' in line 2"),
    "repeated header": (with_line(HEADER.strip(), at=20), "in line 20"),
    "two tables": (CLEAN + "\nc,d\n" + rows(), "'c' in line 33"),
    "a row of remarks": (
        with_line("lost,broken,rain", text="a,b,c\n" + rows("{x},{y},")),
        "'lost'",
    ),
    "infinity": (with_line("1,-Inf"), "infinity: '-Inf' in line 4"),
    "overflow": (with_line("1,1e999"), "infinity"),
    "long row": (with_line("1,234.5,6"), "line 4 has 3 cells"),
    "shifted row": (with_line("1,234,5,", text="a,b,c\n" + rows("{x},{y},")), "line 4 has 4"),
    "bare decimal commas": (HEADER + rows("{x};{y}", GERMAN).replace(";", ","), "line 2 has 4"),
    "bare thousands": ("year,income\n" + rows("19{n:02},4{n},300"), "line 2 has 3"),
    "gap among spaces": (with_line("1 2", text=rows("{n} {x} {y}")), "line 4 has 2 cells"),
    "open quote": (with_line('"1,2'), "line 4"),
    "mixed marks": (with_line('"1,5",2'), "mixes decimal marks.*'1,5' in line 4"),
    "brackets beside a minus": (
        with_line("1,(2.5)"),
        r"'\(2.5\)' in line 4, though it has a minus",
    ),
    "mixed units": (with_line("5%,2"), "mixes numbers"),
    "thousands or decimals": (WHOLE, "--decimal"),
    "points among whole numbers": (WHOLE.translate({44: ".", 59: ","}), "--decimal"),
    "comma or space": (rows("{n},1{n:02} 100,5"), "--sep comma"),
    "binary": (bytes(range(256)) * 9, "binary format"),
    "gzip": (b"\x1f\x8b\x08", "gzip file is damaged"),
    "xls": (b"\xd0\xcf\x11\xe0", "xlsx or CSV"),
    "cut xlsx": (workbook(data=SHEET)[:900], "damaged"),
    "cut parquet": (FRAME.to_parquet()[:200], "Parquet"),
    "two sheets": (workbook(a=SHEET, b=SHEET), "--sheet: 'a', 'b'"),
    "formulas": (workbook(a=[NAMES, *((x, "=A2") for x in X)]), "formulas"),
    "three columns": ("n," + HEADER + rows("{n},{x},{y}"), "-x and -y: 'n', 'Höhe"),
    "three, one dirty": (with_line("1,2,c", text="a,b,c\n" + rows("{n},{x},{y}")), "-x and -y"),
    "too wide": (("1," * 100_001 + "\n") * 3, "limit of 100,000"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_gets_a_message_that_names_the_cause(read, name):
    content, message = BAD[name]
    with pytest.raises(InputError, match=message):
        numbers(read(content))


def test_flags_settle_what_is_ambiguous(read):
    np.testing.assert_array_equal(numbers(read(WHOLE, decimal="."))[0], X.round())
    thousandths = np.where(X.round() < 1000, X.round(), X.round() / 1000)
    np.testing.assert_array_equal(numbers(read(WHOLE, decimal=","))[0], thousandths)
    assert_clean(read(CLEAN.replace(",", ":"), sep=":"))
    assert_clean(read(CLEAN.replace(",", "\t"), sep="\\t"))
    assert_clean(read(workbook(a=SHEET[::-1], b=SHEET), sheet="b"))
    assert_clean(read(workbook(a=SHEET[::-1], b=SHEET), sheet="2"))
    russian = ("высота,вес\n" + rows()).encode("cp1251")
    assert_clean(read(russian, encoding="cp1251"), ("высота", "вес"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoding": "klingon"}, "not a known"),
        ({"encoding": "ascii"}, "not ascii"),
        ({"sep": "commas"}, "--sep must be"),
        ({"decimal": ","}, "check --decimal"),
        ({"sheet": "a"}, "not an xlsx"),
    ],
)
def test_a_wrong_flag_is_not_obeyed_in_silence(read, options, message):
    with pytest.raises(InputError, match=message):
        numbers(read(CLEAN, **options))


def test_another_column_settles_the_decimal_mark_with_a_note(read):
    x, _ = read("a;b\n" + rows("{x:,.0f};{y}", GERMAN)).choose(None, None)
    np.testing.assert_array_equal(x.numbers(), X.round())
    assert f"was read as {X[0]:.0f}" in x.notes[0]


@pytest.mark.parametrize(
    "cells",
    [
        ("($1,551.08)", "$ -", "$12.50"),
        (" $ (1,551.08)", " $ -   ", " $    12.50 "),
        ("(1.551,08 €)", "- €", "12,50 €"),
        ("1,551.08-", "0.00", "12.50"),
    ],
)
def test_accounting_cells_are_numbers(read, cells):
    table = read("n\tsum\n" + "".join(f"{n}\t{cell}\n" for n, cell in enumerate(cells)))
    assert list(table.find("sum").numbers()) == [-1551.08, 0, 12.5]


def test_a_row_has_the_place_that_the_user_sees(read):
    assert read("A title\n\n" + with_line("")).place(2) == "line 7"
    assert read(SAME["xlsx"]).place(2) == "row 4"
    assert read(SAME["parquet"]).place(2) == "row 3"


def test_choosing_columns(read):
    table = read("site,n," + HEADER + rows("s,{n},{x},{y}"))
    np.testing.assert_array_equal(numbers(table, "4", "HO\u0308HE  (M)"), [Y, X])
    np.testing.assert_array_equal(numbers(read(CLEAN), y=NAMES[0]), [Y, X])
    for x, y, message in [
        ("temperatur C", "n", "did you mean 'temperature °C'"),
        ("n", "2", "both name"),
        ("site", None, "'site' is not numeric"),
        ("n", None, "choose two of the 3"),
    ]:
        with pytest.raises(InputError, match=message):
            numbers(table, x, y)


def test_a_sheet_that_understates_its_size_loses_no_rows(read):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(SAME["xlsx"])) as old, zipfile.ZipFile(changed, "w") as new:
        assert b"A1:B31" in old.read("xl/worksheets/sheet1.xml")
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"A1:B31", b"A1:B25"))
    assert_clean(read(changed.getvalue()))


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CELLS"])
@pytest.mark.parametrize("name", ["tabs", "xlsx", "parquet"])
def test_limits_are_named(read, monkeypatch, name, limit):
    monkeypatch.setattr(limits, limit, 50)
    with pytest.raises(InputError, match="the limit"):
        read(SAME[name])


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    seed=st.integers(0, 1000),
    separator=st.sampled_from(",;\t"),
    comma=st.booleans(),
    remark=st.text('ab ,;\t"\n', max_size=8),
)
def test_any_doubles_come_back_to_the_last_bit(read, seed, separator, comma, remark):
    draw = np.random.default_rng(seed)
    values = draw.normal(size=(25, 2)) * 10.0 ** draw.integers(-30, 30, (25, 2))
    written = io.StringIO()
    writer = csv.writer(written, delimiter=separator)
    writer.writerow(["a", "remark", "b"])
    for row in values.tolist():
        a, b = (repr(value).replace(".", "," if comma else ".") for value in row)
        writer.writerow([a, f"x{remark}", b])
    np.testing.assert_array_equal(numbers(read(written.getvalue())), values.T)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*'01,;. \t"#a-\n\n', "NA", "1,2\n", "Total"]), max_size=30))
def test_any_text_is_read_or_refused(read, pieces):
    try:
        x, y = numbers(read("".join(pieces)))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert len(x) == len(y)


def test_the_tuebingen_files_read_as_numpy_reads_them(mirror):
    for number in (1, 42, 69, 81, 86, 95):
        path = mirror / "tuebingen" / f"pair{number:04}.txt"
        expected = np.loadtxt(path, usecols=(0, 1)).T
        np.testing.assert_array_equal(numbers(read_table(path), "1", "2"), expected)


def test_a_wide_table_keeps_a_last_row_that_is_a_sum_in_two_columns_by_chance(read):
    values = np.random.default_rng(0).normal(size=(24, 2100)).round(3)
    values[-1, :2] = values[:-1, :2].sum(axis=0).round(3)
    table = read(pd.DataFrame(values).add_prefix("gene").to_csv(index=False))
    np.testing.assert_array_equal([column.numbers() for column in table.columns], values.T)


def test_numbers_at_the_end_of_a_text_do_not_make_spaces_the_separator(read):
    table = read("cause,effect,note\nz,x,Smith 2020\nx,y,\n")
    assert [column.name for column in table.columns] == ["cause", "effect", "note"]
