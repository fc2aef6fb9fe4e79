import pickle
from io import BytesIO
from pathlib import Path

import pandas as pd
import pytest

import whichway

PLANTS = pd.read_csv(Path(__file__).parents[2] / "examples/greenhouse.csv").head(80)
QUESTIONS = {
    "Result": lambda: whichway.direction(
        PLANTS["temperature"], PLANTS["growth"], "instant", given=PLANTS[["light"]]
    ),
    "Graph": lambda: whichway.graph(PLANTS),
    "Effect": lambda: whichway.effect(PLANTS, "temperature", "growth", given=["light"]),
}


class Watching(pickle.Unpickler):
    def __init__(self, data):
        super().__init__(BytesIO(data))
        self.ours = set()

    def find_class(self, module, name):
        if module.startswith("whichway"):
            self.ours.add(f"{module}.{name}")
        return super().find_class(module, name)


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_pickle_names_only_its_public_class_and_comes_back_whole(name):
    result = QUESTIONS[name]()
    reader = Watching(pickle.dumps(result))
    copy = reader.load()
    assert reader.ours == {f"whichway.{name}"}
    assert (str(copy), copy.to_dict()) == (str(result), result.to_dict())
    assert {type(note) for note in result.notes} <= {str}
