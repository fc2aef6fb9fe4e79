import copy
import json
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import whichway
from whichway.analysis import inputs
from whichway.analysis.direction.judge import judge
from whichway.analysis.direction.question import Question
from whichway.analysis.rows.sample import Sample
from whichway.base.pair import make_pair
from whichway.methods.contract import Evidence, Scorer
from whichway.methods.registry import get_method
from whichway.methods.terms import Run
from whichway.run.evaluator import analyse

ROWS = Scorer(name="rows", label="", assumes="", version=1, score=lambda p, *_: Evidence(len(p)))


def asked(x, y):
    return Question(Sample.of(make_pair(x, y).columns), "x", "y")


def test_lists_arrays_and_series_give_the_score_of_the_evaluator(frame):
    x, y = frame.dose, frame.response
    expected = analyse(get_method("cdci"), make_pair(x, y), Run(3)).evidence.score
    for given in [(x, y), (list(x), tuple(y)), (x.to_numpy(), y), (frame[["dose"]], y)]:
        assert whichway.direction(*given, method="cdci", seed=np.int64(3)).score == expected


def test_series_lend_their_names(frame):
    assert str(whichway.direction(frame.response, frame.dose, "gp")).startswith(
        "dose -> response\n"
    )
    with pytest.raises(ValueError, match="'age' is constant"):
        whichway.direction(frame.dose, frame.age * 0, "cdci")


@pytest.mark.parametrize("wrap", [lambda series: series, pd.Series.to_frame])
def test_series_with_different_indexes_are_never_paired_by_position(frame, wrap):
    with pytest.raises(whichway.InputError, match="different indexes"):
        whichway.direction(frame.dose, wrap(frame.response.sort_values()), "cdci")


@pytest.mark.parametrize("seed", [-1, 2**32, 1.5, "1", None, True])
def test_a_bad_seed_is_refused(frame, seed):
    with pytest.raises(whichway.InputError, match="seed must be"):
        whichway.direction(frame.dose, frame.response, "cdci", seed)


@pytest.mark.parametrize(("method", "message"), [("gplvn", "mean 'gplvm'"), ([], "must be a name")])
def test_a_bad_method_is_refused(frame, method, message):
    with pytest.raises(whichway.InputError, match=message):
        whichway.direction(frame.dose, frame.response, method)


def test_a_result_survives_json_copying_and_pickling(frame):
    result = whichway.direction(frame.dose, frame.response, "gp")
    found = result.to_dict()
    assert list(found) == [
        *("verdict", "score", "probability", "terms", "notes", "stability"),
        *("shape", "x", "y", "given", "group", "method", "seed", "rows", "version"),
    ]
    assert json.loads(json.dumps(found, allow_nan=False)) == found
    for twin in (copy.deepcopy(result), pickle.loads(pickle.dumps(result))):
        assert twin == result
        assert str(twin) == str(result)
    assert twin.plot()._repr_png_().startswith(b"\x89PNG")


def test_numpy_numbers_from_a_method_become_plain_ones(frame):
    evidence = Evidence(np.float32(2), terms={"x": np.float32(1)})
    method = replace(ROWS, score=lambda *_: evidence)
    found = judge(asked(frame.dose, frame.age), method, Run()).to_dict()
    assert type(found["score"]) is type(found["terms"]["x"]) is float


@pytest.mark.parametrize(("own", "used"), [(None, 20_000), (50_000, 20_000), (500, 500)])
def test_a_long_table_is_sampled_once_with_a_note(own, used):
    x = np.arange(inputs.MAX_ROWS + 1.0)
    result = judge(asked(x, x**2), replace(ROWS, max_rows=own), Run(4))
    assert result.score == used
    assert result.notes == [f"A random sample of {used:,} of the 20,001 rows was used (seed 4)."]


def test_a_column_that_varies_only_in_its_last_digits_can_be_drawn(frame):
    nanoseconds = 1.7e18 + 1e3 * frame.response
    assert whichway.direction(frame.dose, nanoseconds, "reci").plot().axes
