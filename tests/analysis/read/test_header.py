"""Headers of several rows, as loggers, data services and survey tools write them."""

import numpy as np
import pandas as pd
import pytest

from whichway.base.errors import InputError

X, Y = np.random.default_rng(0).uniform(1, 30, (2, 30)).round(2)


def rows(template="{x},{y}"):
    pairs = enumerate(zip(X, Y, strict=True), 1)
    return "".join(template.format(n=n, x=x, y=y) + "\n" for n, (x, y) in pairs)


def assert_found(table, x, y):
    assert [each.name for each in table.choose(x, y)] == [x, y]
    np.testing.assert_array_equal([each.numbers() for each in table.choose(x, y)], [X, Y])


@pytest.mark.parametrize(
    "units",
    [
        *("mmHg,mmol/L", "mg/kg,bpm", "degree_C,PSU", "m s-1,W m-2", "[kg],[cm]", "NTU,uS/cm"),
        *("years,dollars", "hPa,1", "kcal,mM", "percent,knots"),
    ],
)
def test_a_row_of_units_is_not_the_names(read, units):
    table = read(f"dose,resp\n{units}\n{rows()}")
    assert_found(table, "dose", "resp")
    assert "The names are those of line 1" in table.notes[-1]
    assert table.find(units.split(",")[0]).name == "dose"


def test_of_two_rows_of_plain_words_either_selects_and_the_notes_say_which_names(read):
    table = read(f"dose,resp\nfurlongs,firkins\n{rows()}")
    np.testing.assert_array_equal([each.numbers() for each in table.choose("dose", "resp")], [X, Y])
    assert "those of line 2; --header" in table.notes[-1]


HEADERS = {
    "logger": (
        '"TOA5","site","CR300","77","OS 10","prog.CR300","1","Hourly"\n'
        '"TIMESTAMP","RECORD","Soil_Avg","Rain_Tot"\n"TS","RN","Deg C","mm"\n"","","Avg","Tot"\n'
        + rows('"2023-05-{n:02} 12:00:00",{n},{x},{y}'),
        ("Soil_Avg", "Rain_Tot"),
    ),
    "ocean service": (
        "time,depth,salinity\nUTC,m,PSU\n" + rows("2023-05-{n:02}T00:00:00Z,{x},{y}"),
        ("depth", "salinity"),
    ),
    "buoy": ("#YY  MM WSPD  GST\n#yr  mo  m/s  m/s\n" + rows("2023 {n} {x} {y}"), ("WSPD", "GST")),
    "river gauge": (
        "# Data for one site\n#\nagency\tflow\tstage\n5s\t14n\t14n\n" + rows("USGS\t{x}\t{y}"),
        ("flow", "stage"),
    ),
    "survey": (
        "Id,Q7,Q8\nResponse ID,How far do you walk?,How fit are you?\n"
        '"{""ImportId"":""id""}","{""ImportId"":""QID7""}","{""ImportId"":""QID8""}"\n'
        + rows("R_{n},{x},{y}"),
        ("Q7", "Q8"),
    ),
    "groups": (",Plant,Plant\nplot,height,mass\n" + rows("p{n},{x},{y}"), ("height", "mass")),
    "details above": ("Station,Oslo,Norway\nday,h,T\n" + rows("d{n},{x},{y}"), ("h", "T")),
    "names like units": ("Survey, final\nmin,max\n" + rows(), ("min", "max")),
    "names with units": ("Temp (°C),RH (%)\nK,%\n" + rows(), ("Temp (°C)", "RH (%)")),
    "a title and units": ("Name:,Ann\nm,g\nyears,USD\n" + rows(), ("m", "g")),
    "a block above": (
        "station,lat,lon,height,zone\n17,48.1,11.6,520,UTC\n\nday,sun,heat\n"
        + rows("d{n},{x},{y}"),
        ("sun", "heat"),
    ),
    "a block as wide": (
        "lat,lon\n48.1,11.6\n47.5,9.2\n\nDaily\nsun,heat\n" + rows(),
        ("sun", "heat"),
    ),
    "a block with no gap": (
        "lat,lon,z\n48.1,11.6,520\nsun,heat,\n" + rows("{x},{y},"),
        ("sun", "heat"),
    ),
    "dashes for units": ("sun,heat\n-,-\n" + rows(), ("sun", "heat")),
    "column numbers": ("sun,heat\n(1),(2)\n" + rows(), ("sun", "heat")),
    "markdown": (
        "| dose | resp |\n|-----:|:----:|\n" + rows("| {x} | {y} |"),
        ("dose", "resp"),
    ),
}


@pytest.mark.parametrize("name", HEADERS)
def test_the_row_of_names_is_found(read, name):
    content, names = HEADERS[name]
    assert_found(read(content), *names)


def test_any_row_of_the_header_selects_a_column_that_it_tells_apart(read):
    assert read(HEADERS["survey"][0]).find("how fit are you?").name == "Q8"
    with pytest.raises(InputError, match="'Plant' heads several columns: 'height', 'mass'"):
        read(HEADERS["groups"][0]).find("Plant")


def test_the_bars_around_a_markdown_table_are_no_columns_that_were_left_out(read):
    table = read(HEADERS["markdown"][0])
    assert table.notes_on(table.choose(None, None), chosen=True) == table.notes


def test_the_flag_settles_the_header(read):
    content = f'An "odd title\n\ndose,resp\nlow,high\n{rows()}'
    assert_found(read(content, header=3), "dose", "resp")
    assert_found(read(content, header=4), "low", "high")
    assert_found(read(f"1.5,2.5\n{rows()}", header=1), "1.5", "2.5")
    assert list(read(f"0,1\n{rows()}", header=0).find("2").numbers()) == [1, *Y]
    for line in (2, 99, -1):
        with pytest.raises(InputError, match=f"--header {line} names no line"):
            read(content.replace('"', ""), header=line)


def test_variables_in_rows_are_pointed_out(read):
    with pytest.raises(InputError, match="variables seem to be in rows"):
        read(pd.DataFrame({"dose": X, "resp": Y}).T.to_csv(header=False))
