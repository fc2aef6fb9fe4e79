"""How often a verdict stays the same on a random half of the rows.

Halves are drawn without replacement, because a bootstrap would make ties, and ties are evidence.
An estimate varies about as much between halves as it does between bootstrap samples.
"""

from collections.abc import Callable
from contextlib import suppress
from numbers import Integral
from typing import Any

import numpy as np

from whichway.api.inputs import rows_to_use
from whichway.data.order import canonical_order
from whichway.data.pair import MIN_ROWS, Pair
from whichway.errors import FitError, InputError
from whichway.methods.context import in_context
from whichway.run.evaluator import Evaluator


def checked_resamples(resamples: Any, pair: Pair) -> int:
    if isinstance(resamples, bool) or not isinstance(resamples, Integral) or int(resamples) < 0:
        raise InputError(f"resamples must be a whole number, 0 or more, not {resamples!r:.40}")
    if resamples and len(pair) < 2 * MIN_ROWS:
        raise InputError(
            f"resamples are halves of the rows, so they need {2 * MIN_ROWS} rows, not {len(pair)}"
        )
    return int(resamples)


def stability(
    pair: Pair, evaluator: Evaluator, verdict: str, resamples: int, advance: Callable[[], Any]
) -> float:
    """The share of halves that get `verdict`. One that cannot be judged does not agree."""
    rng, order, agreeing = np.random.default_rng(evaluator.run.seed), canonical_order(pair), 0
    for _ in range(resamples):
        half = pair.take(np.sort(rng.choice(order, len(pair) // 2, replace=False)))
        with suppress(InputError, FitError):
            for column in half.columns:
                column.require_variation("a half of the rows")
            used = rows_to_use(half, evaluator.method, evaluator.run)
            evidence = in_context(half, evaluator.analyse(used, advance).evidence)
            agreeing += evidence.verdict == verdict
    return agreeing / resamples
