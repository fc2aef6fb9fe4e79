import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="module")
def study():
    """age -> dose -> level -> response, age -> response along a curve, and sex -> response.

    One unit of the dose raises the response by 2.
    """
    rng = np.random.default_rng(0)
    age, sex = rng.uniform(-2, 2, 400), rng.choice(["f", "m"], 400)
    dose = age**2 + rng.normal(size=400)
    level = dose + rng.normal(size=400)
    response = 2 * level + 3 * age**2 + 2 * (sex == "m") + rng.normal(size=400)
    columns = {"age": age, "sex": sex, "dose": dose, "level": level, "response": response}
    return pd.DataFrame(columns).round(4)
