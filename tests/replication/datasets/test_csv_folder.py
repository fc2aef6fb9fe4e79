import logging

import numpy as np
import pytest

from whichway.base.errors import InputError
from whichway.replication.datasets import csv_folder
from whichway.replication.datasets.archive import write_archive

X, Y = np.random.default_rng(0).normal(size=(2, 25))
ROWS = "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))
VALUES, LABELS = f"a,b\n{ROWS}", "pair,truth\na,1\n"


def read(folder, files, encoding="utf-8"):
    for name, text in files.items():
        (folder / f"{name}.csv").write_bytes(text.encode(encoding))
    return csv_folder.read_csv_folder(folder)


def labels_of(pairs):
    return [(pair.name, pair.truth, pair.weight, pair.group) for pair in pairs]


def test_names_weights_and_groups_are_kept(tmp_path):
    labels = "pair,truth,weight,group\n007,-1,0.5,lab\nNA,0,,\n"
    pairs = read(tmp_path, {"labels": labels, "007": VALUES, "NA": VALUES})
    assert labels_of(pairs) == [("007", -1, 0.5, "lab"), ("NA", 0, 1.0, "")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "labels",
    [
        "Pair, Truth, Weight, GROUP\r\nmy pair, -1, 0.5, Zürich\r\n,,,\r\n",
        "Our pairs\n\npair;truth;weight;group\n\nmy pair;-1;0,5;Zürich\n",
        "group\tpair\tweight\ttruth\t\nZürich\tmy pair\t0.5\t-1\t\n",
    ],
)
def test_labels_as_people_save_them(tmp_path, labels, encoding):
    pairs = read(tmp_path, {"labels": labels, "my pair": VALUES}, encoding)
    assert labels_of(pairs) == [("my pair", -1, 0.5, "Zürich")]


@pytest.mark.parametrize(
    "values",
    [
        VALUES,
        ROWS,
        f"Trial 3\n\nhöhe,b\n{ROWS},\n",
        VALUES.replace(",", ";").replace(".", ","),
        ",a,b\n" + "".join(f"{n},{row}\n" for n, row in enumerate(ROWS.split())),
        f"a,b\n1, NA\n ,2\n{ROWS}",
    ],
)
def test_a_pair_as_people_save_it_gives_the_same_values(tmp_path, values):
    pairs = read(tmp_path, {"labels": LABELS, "a": values}, "cp1252")
    (entry,) = write_archive(pairs, tmp_path / "set.npz")
    np.testing.assert_array_equal([entry.pair.values[0], entry.pair.values[1]], [X, Y])


@pytest.mark.parametrize(
    ("values", "problem"),
    [(VALUES.replace(str(Y[6]), "oops"), "'oops' in line 8"), ("", "the file is empty")],
)
def test_a_bad_file_spoils_only_its_own_pair(tmp_path, values, problem):
    files = {"labels": "pair,truth\nbad,1\ngood,1\n", "bad": values, "good": VALUES}
    bad, good = write_archive(read(tmp_path, files), tmp_path / "set.npz")
    assert problem in bad.problem
    assert len(good.pair) == 25


def test_what_is_left_out_is_said(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(csv_folder, "log", logging.getLogger("test"))
    read(tmp_path, {"labels": LABELS, "a": f"Trial 3\n{VALUES}", "forgotten": VALUES})
    assert "Trial 3" in caplog.text
    assert "forgotten.csv is left out" in caplog.text


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "labels.csv is missing"),
        ({"labels": "name,truth\n"}, "needs the columns"),
        ({"labels": LABELS}, "a.csv is missing"),
        ({"labels": LABELS, "a": "a,b,c\n1,2,3\n"}, "two columns"),
        ({"labels": "pair,truth\na,2\n", "a": VALUES}, "1, -1 or 0"),
        ({"labels": "pair,truth\na\n", "a": VALUES}, "1, -1 or 0"),
        ({"labels": "pair,truth,weight\na,1,-1\n", "a": VALUES}, "weight"),
        ({"labels": "pair,truth,weight\na,1,0,5\n", "a": VALUES}, "more cells"),
    ],
)
def test_a_malformed_folder_is_refused_with_its_cause(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, files)
