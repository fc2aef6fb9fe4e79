"""`auto`: the GPLVM on repaired columns, with second opinions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichway.data.pair import Pair
from whichway.engines.contract import Fit, Run
from whichway.engines.gplvm.settings import Settings
from whichway.methods import gplvm
from whichway.methods.auto.repairs import repair
from whichway.methods.auto.score import PREFIX, revise

_OWN_VERSION = 2


def prepare(pair: Pair, settings: Settings, run: Run) -> Pair:
    return repair(pair, run.seed)


def fit_directions(directions: Sequence[Direction], settings: Settings, run: Run) -> list[Fit]:
    from whichway.engines.runtime import jax_session
    from whichway.methods.auto.opinions import examine

    with jax_session():  # for its one thread, which always sums in one order
        opinions = [examine(direction, run.seed) for direction in directions]
    return [
        replace(fit, arrays={**fit.arrays, **{PREFIX + k: np.array(v) for k, v in found.items()}})
        for fit, found in zip(
            gplvm.fit_directions(directions, settings, run), opinions, strict=True
        )
    ]


AUTO = replace(
    gplvm.GPLVM,
    name="auto",
    label="Auto",
    assumes="no hidden common cause; repairs ties, outliers and skew, and may find no direction",
    version=_OWN_VERSION + gplvm.GPLVM.version,  # a change to the engine changes these results too
    prepare=prepare,
    fit_directions=fit_directions,
    revise=revise,
)
