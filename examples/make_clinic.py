"""Write clinic.csv: simulated patients, not real ones, whose true causes are known.

    sex -> height -> weight        weight grows with the square of height
    age -> weight                  it peaks in middle age
    age, weight -> pressure        straight lines with normal noise
    pressure -> headache           a rating from 1 to 5, which some did not give

Run `python examples/make_clinic.py`.
"""

from pathlib import Path

import numpy as np
import pandas as pd

ROWS = 600


def simulate() -> pd.DataFrame:
    rng = np.random.default_rng(0)
    age, sex = rng.integers(18, 85, ROWS), rng.choice(["female", "male"], ROWS)
    height = 164 + 13 * (sex == "male") + rng.normal(0, 7, ROWS)
    weight = (height / 100) ** 2 * (28 - ((age - 55) / 14) ** 2 + rng.normal(0, 2.5, ROWS))
    pressure = 75 + 0.5 * age + 0.4 * weight + rng.normal(0, 9, ROWS)
    headache = 1 + np.digitize(pressure + rng.normal(0, 15, ROWS), [120, 135, 150, 160])
    columns = {
        "patient_id": 1001 + np.arange(ROWS),
        "age": age,
        "sex": sex,
        "height": height.round(),
        "weight": weight.round(1),
        "pressure": pressure.round(),
        "headache": pd.Series(headache, dtype="Int64").mask(rng.random(ROWS) < 0.1),
    }
    return pd.DataFrame(columns)


if __name__ == "__main__":
    simulate().to_csv(Path(__file__).with_name("clinic.csv"), index=False, lineterminator="\n")
