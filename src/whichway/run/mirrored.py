"""Score a researcher's function in both column orders, so that neither order can help it."""

import math
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

from whichway.data.pair import Array, Pair
from whichway.errors import FitError
from whichway.methods.contract import Evidence

ASYMMETRY = "asymmetry"  # a diagnostic: the largest |s(x, y) + s(y, x)|, or 0 if it is rounding
_SCORE, _VARIANT = "score", "variant:"


def mirrored_score(name: str, score: Callable[[Array, Array], Any], pair: Pair) -> Evidence:
    """(s(x, y) - s(y, x)) / 2, for the function's score and for each of its variants."""
    # The values decide which call is first, or a function with a memory could tell.
    sign = 1 if pair.x.tobytes() <= pair.y.tobytes() else -1
    orders = [(pair.x, pair.y), (pair.y, pair.x)][::sign]
    forward, backward = [_scores(name, score(x.copy(), y.copy())) for x, y in orders][::sign]
    if forward.keys() != backward.keys():
        raise FitError(f"{name} returned other variants when the columns were swapped")
    halves = {key: forward[key] / 2 - backward[key] / 2 for key in forward}
    gaps = {
        key: abs(forward[key] + backward[key])
        for key in forward
        if not math.isclose(forward[key], -backward[key], rel_tol=1e-6, abs_tol=1e-12)
    }
    notes = tuple(
        f"The function's {key} is {forward[key]:+.4g}, and {backward[key]:+.4g} with the columns "
        "swapped. These do not mirror each other, so half their difference was used."
        for key in list(gaps)[:1]
    )
    main = halves.pop(_SCORE)
    diagnostics = {**halves, ASYMMETRY: max(gaps.values(), default=0.0)}
    return Evidence(main, notes=notes, diagnostics=diagnostics)


def _scores(name: str, found: Any) -> dict[str, float]:
    if not isinstance(found, Mapping):
        found = {_SCORE: found}
    if _SCORE not in found or {"best", f"{_VARIANT}best"} & set(found):  # a row of the tables
        raise FitError(f"{name} must return the key 'score', and no variant named 'best'")
    scores = {}
    for key, value in {_SCORE: found[_SCORE], **found}.items():
        key = key if key == _SCORE else _VARIANT + str(key).removeprefix(_VARIANT)
        if not isinstance(value, Real) and getattr(value, "shape", None) != ():
            raise FitError(f"{name} must return one number, not {value!r:.40}")
        if not math.isfinite(value):
            raise FitError(f"{name} found no finite value for its {key}")
        scores[key] = float(value)
    return scores
