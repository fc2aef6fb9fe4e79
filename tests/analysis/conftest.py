import numpy as np
import pandas as pd
import pytest

from whichway.analysis.direction import resume


@pytest.fixture(autouse=True)
def records(tmp_path, monkeypatch):
    """A screen's records, kept apart from the user's own and from other tests'."""
    monkeypatch.setattr(resume, "default_folder", lambda: tmp_path / "records")
    return tmp_path / "records"


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    dose = rng.uniform(-2, 2, 80)
    return pd.DataFrame(
        {
            "dose": dose,
            "response": dose**2 + 0.2 * rng.normal(size=80),
            "side": np.tanh(2 * dose) + 0.1 * rng.normal(size=80),
            "age": rng.gamma(5, size=80),
        }
    )
