"""Real covariates with a known effect: treatments planted in the real tables, and ACIC 2016."""

import importlib.util
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from whichway.base.errors import InputError
from whichway.replication.datasets.real_tables import read_real_table
from whichway.replication.datasets.simulate.effects import KnownEffect

ASSIGNMENTS = ("by a coin", "by two covariates")
ACIC_INSTANCES = 10
_FEWEST_ROWS = 100
_FEWEST_VALUES = 10  # of an outcome
_MOST_LABELS = 12
_MOST_COVARIATES = 6
_EFFECT = 0.3  # standard deviations of the outcome


def planted(name: str, assignment: str, seed: int) -> KnownEffect | None:
    """Return a real table in which a new treatment shifts one column, or None if none fits."""
    rng = np.random.default_rng([seed, zlib.crc32(f"{name} {assignment}".encode())])
    frame = read_real_table(name, seed=seed).frame.dropna()
    frame = frame.loc[:, frame.nunique() > 1]
    numbers = list(frame.select_dtypes("number"))
    outcomes = [each for each in numbers if frame[each].nunique() >= _FEWEST_VALUES]
    if len(frame) < _FEWEST_ROWS or len(numbers) < 3 or not outcomes:
        return None
    outcome = rng.choice(outcomes)
    causes = rng.permutation([each for each in numbers if each != outcome])[:2].tolist()
    usable = [each for each in frame if each in numbers or frame[each].nunique() <= _MOST_LABELS]
    others = [each for each in usable if each not in (outcome, *causes)]
    given = [*causes, *others][:_MOST_COVARIATES]

    odds = np.zeros(len(frame))
    if assignment == "by two covariates":
        odds = 2 * (frame[causes].rank(pct=True) - 0.5).sum(axis=1).to_numpy()
    x = 1.0 * (rng.random(len(frame)) < expit(odds))
    truth = _EFFECT * frame[outcome].std()
    table = frame[given].add_prefix("given ").assign(x=x, y=frame[outcome] + truth * x)
    # The rows were shuffled and the treatment drawn for each, so they are independent.
    options = {"given": list(table)[:-2], "group": False, "time": False, "missing": False}
    return KnownEffect(table, float(truth), options)


def acic(instance: int) -> KnownEffect:
    """Return one of the instances of Dorie et al. (2019) that the package causallib holds."""
    package = importlib.util.find_spec("causallib")
    if package is None or package.origin is None:
        raise InputError("the ACIC instances need causallib; install whichway[effects]")
    folder = Path(package.origin).parent / "datasets" / "data" / "acic_challenge_2016"
    covariates = pd.read_csv(folder / "x.csv")
    drawn = pd.read_csv(folder / f"zymu_{instance}.csv")
    frame = covariates.assign(x=drawn["z"], y=np.where(drawn["z"], drawn["y1"], drawn["y0"]))
    truth = float((drawn["mu1"] - drawn["mu0"]).mean())
    return KnownEffect(frame, truth, {"given": list(covariates), "among": "all"})
