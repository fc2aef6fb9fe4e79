"""What a printed result says first, and what it leaves for `verbose`."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest

import whichway
from whichway.cli import main


@pytest.fixture
def screened(tmp_path, capsys):
    def run(frame, flags=""):
        frame.to_csv(tmp_path / "table.csv", index=False)
        main(["screen", str(tmp_path / "table.csv"), "--method", "instant", *flags.split()])
        return capsys.readouterr().out

    return run


@pytest.fixture
def visits():
    rng = np.random.default_rng(0)
    patient, day = np.indices((40, 8)).reshape(2, -1)
    dose, heat, noise = rng.normal(size=(3, 320))
    pain = rng.normal(size=40)[patient] + 2 * np.roll(dose, 1) + heat + noise
    columns = {"patient": patient, "day": day, "dose": dose, "pain": pain, "heat": heat}
    return pd.DataFrame(columns).assign(weight=rng.normal(size=40)[patient])


def test_the_first_line_holds_what_shaped_the_answer(visits, screened):
    result = whichway.direction(
        visits.dose, visits.pain, "instant", given=visits.heat, group=visits.patient, lags=1
    )
    assert (
        str(result).splitlines()[0] == "dose -> pain, within each patient, given heat, with 1 lag"
    )
    assert result.notes[0].startswith("The delay decided")
    assert "280 used" in str(result)  # each patient's first day has no past

    between = whichway.direction(visits.weight, visits.pain, "instant", group=visits.patient)
    assert str(between).splitlines()[0].endswith(", between the groups of patient")
    assert "40 used" in str(between)

    printed = screened(visits.drop(columns="weight"), "--group patient --time day")
    assert printed.splitlines()[0] == "Each pair was judged within each patient, with 1 lag"


def test_routine_notes_are_printed_only_on_request(visits):
    answers = pd.Series(np.where(visits.dose > 0, "yes", "no"), name="treated")
    result = whichway.direction(answers, visits.dose + visits.heat, "instant")
    (coding,) = [note for note in result.to_dict()["notes"] if "'yes'" in note]
    assert type(coding) is str
    for each in (result, pickle.loads(pickle.dumps(result))):
        assert "'yes'" not in str(each) + each._repr_html_()
        assert "'yes'" in each.text(verbose=True)


@pytest.mark.parametrize("name", ["age", 'the child\'s "age"'])
def test_the_column_that_explains_a_link_is_named(screened, name):
    rng = np.random.default_rng(3)
    age = rng.uniform(20, 80, 400)
    x, y = np.sqrt(age) + rng.normal(size=400), (age / 30) ** 2 + rng.normal(size=400)
    frame = pd.DataFrame({"x": x, "y": y, name: age})
    printed = screened(frame)
    result = whichway.direction("x", "y", "instant", data=frame)
    assert str(result).splitlines()[0].endswith(f"; but {name} could explain the link")
    assert re.search(rf"explained by\n(.*\n)*x +y .* {name}\n", printed)
