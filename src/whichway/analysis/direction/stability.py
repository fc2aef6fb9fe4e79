"""How often a verdict stays the same on a random half of the rows."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from whichway.analysis.direction.context import in_context
from whichway.analysis.inputs import rows_to_use
from whichway.analysis.rows.halves import half
from whichway.base.errors import FitError, InputError
from whichway.base.pair import Pair
from whichway.base.row_order import order_of_pair
from whichway.run.evaluator import Evaluator


def stability(
    pair: Pair, evaluator: Evaluator, verdict: str, resamples: int, advance: Callable[[], Any]
) -> float:
    """The share of halves that get `verdict`. One that cannot be judged does not agree."""
    order, group = order_of_pair(pair)
    groups, agreeing = group and group.take(order), 0
    for number in range(resamples):
        part = pair.take(np.sort(order[half(len(pair), evaluator.run.seed, number, groups)]))
        with suppress(InputError, FitError):
            for column in part.columns:
                column.require_variation("a half of the rows")
            used = rows_to_use(part, evaluator.method, evaluator.run)
            evidence = in_context(part, evaluator.analyse(used, advance).evidence)
            agreeing += evidence.verdict == verdict
    return agreeing / resamples
