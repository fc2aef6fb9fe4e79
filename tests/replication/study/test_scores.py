import csv
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest

from whichway.replication.report.catalogue import TABLES
from whichway.replication.report.study_scores import StudyScores
from whichway.replication.study.scores import COLUMNS, read_scores, write_frame

REFERENCE = Path(__file__).parents[3] / "results/reference"


def test_text_and_digits_survive_and_no_cell_is_a_formula(tmp_path):
    names = ["007", "NA", "", "=1+1", "'=1+1", "'", "-3", 'a,"b"\nc']
    frame = pd.DataFrame(0, index=range(len(names)), columns=list(COLUMNS))
    frame["converged"] = [True, False, None, True] * 2
    frame = frame.assign(pair=names, score=-0.1 - 0.2, probability=float("nan")).astype(COLUMNS)
    write_frame(frame, tmp_path / "scores.csv")

    pd.testing.assert_frame_equal(read_scores(tmp_path / "scores.csv"), frame, check_exact=True)
    with (tmp_path / "scores.csv").open() as file:
        assert not any(row["pair"].startswith(("=", "-")) for row in csv.DictReader(file))


@pytest.mark.filterwarnings("error")
def test_a_long_file_whose_last_method_has_no_convergence_opens_quietly(tmp_path):
    frame = pd.DataFrame(0, index=range(40_000), columns=list(COLUMNS))
    frame["converged"] = [True] + [None] * (len(frame) - 1)
    write_frame(frame.astype(COLUMNS), tmp_path / "scores.csv")
    assert read_scores(tmp_path / "scores.csv")["converged"].dropna().tolist() == [True]


def test_an_older_file_gets_its_convergence_from_the_notes(tmp_path):
    frame = pd.DataFrame(0, index=range(3), columns=list(COLUMNS)).astype(COLUMNS)
    del frame["converged"]
    frame["notes"] = ["", "The fit of x->y did not converge.", ""]
    frame["x"], frame["x->y"] = [1, None, None], [None, 1, None]
    write_frame(frame, tmp_path / "scores.csv")
    assert read_scores(tmp_path / "scores.csv")["converged"].tolist() == [True, False, pd.NA]


@pytest.mark.parametrize(
    "outline", sorted(REFERENCE.glob("*/study.json")), ids=lambda p: p.parent.name
)
def test_each_reference_copy_opens(outline):
    path = outline.with_name("scores.csv")
    study = StudyScores(read_scores(path), {}, {})
    assert "ok" in set(study.scores["status"])
    if study.subject != "pairs":  # their tables take long
        for stored in path.parent.glob("tables/*.csv"):
            rebuilt = pd.read_csv(StringIO(TABLES[stored.stem].build(study).to_csv()))
            assert rebuilt.shape == pd.read_csv(stored).shape


def test_a_column_of_text_may_be_missing_from_some_kinds_of_table(tmp_path):
    rows = [{"set": "real", "probabilities": "0.9"}, {"set": "curved"}]
    write_frame(pd.DataFrame(rows), tmp_path / "scores.csv")
    assert list(read_scores(tmp_path / "scores.csv")["probabilities"]) == ["0.9", ""]
