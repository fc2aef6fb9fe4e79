"""The scenarios of the study of covariates and time: pairs whose rows have a context."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from zlib import crc32

from numpy.random import Generator, default_rng

from whichway.base.pair import Pair
from whichway.replication.datasets.labelled import LabelledPair
from whichway.replication.datasets.simulate import covariates, panels, series


class Scenario(NamedTuple):
    draw: Callable[[Generator, int], Pair]  # the cause first, if there is one
    linked: bool
    stream: str = ""  # scenarios that name one draw the same pairs


_DELAY = (0.1, 1.0)  # the range of a delayed effect's size, in deviations of the noise
SCENARIOS = {
    **{f"common-{k}": Scenario(draw, False) for k, draw in covariates.COMMON_CAUSE.items()},
    **{f"link-{k}": Scenario(draw, True) for k, draw in covariates.LINKED.items()},
    "clean": Scenario(partial(covariates.clean, irrelevant=0), True, "clean"),
    "clean-irrelevant": Scenario(partial(covariates.clean, irrelevant=3), True, "clean"),
    "walks": Scenario(series.walks, False),
    "trends": Scenario(series.trends, False),
    "unsorted": Scenario(partial(series.independent_rows, in_order=False), False, "rows"),
    "sorted": Scenario(partial(series.independent_rows, in_order=True), False, "rows"),
    "delay-straight": Scenario(partial(series.delayed, curved=False, size=_DELAY), True),
    "delay-curved": Scenario(partial(series.delayed, curved=True, size=_DELAY), True),
    "step-none": Scenario(partial(series.step, size=(0, 0)), False),
    "step": Scenario(partial(series.step, size=(1, 2)), True),
    "panel-none": Scenario(panels.panel, False),
    "panel-none-lags": Scenario(partial(panels.panel, lags=1), False),
    "panel-trends": Scenario(partial(panels.panel, trends=True), False),
    "panel-link": Scenario(partial(panels.panel, link="at once"), True),
    "panel-link-lags": Scenario(partial(panels.panel, link="at once", lags=1), True),
    "panel-delay": Scenario(partial(panels.panel, link="delayed", lags=1), True),
    "factorial": Scenario(panels.factorial, True),
}


def scenario_pairs(name: str, *, pairs: int, rows: int, seed: int) -> list[LabelledPair]:
    """Return pairs 1, 2, ..., with the cause first in the odd ones."""
    scenario, drawn = SCENARIOS[name], []
    for at in range(pairs):
        pair = scenario.draw(
            default_rng([seed, crc32((scenario.stream or name).encode()), at]), rows
        )
        pair, truth = (pair.swapped(), -1) if at % 2 else (pair, 1)
        drawn.append(LabelledPair(str(at + 1), *pair.values, truth * scenario.linked, whole=pair))
    return drawn
