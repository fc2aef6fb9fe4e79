"""What the baselines share: each gives a cost to one direction, and the cheaper direction wins."""

from collections.abc import Callable, Collection, Mapping
from typing import TypeVar

from whichway.base.errors import InputError, unknown_name
from whichway.base.notes import Note
from whichway.base.pair import Array, Pair
from whichway.methods.contract import Evidence

Cost = TypeVar("Cost")


def both_ways(cost: Callable[[Array, Array], Cost], pair: Pair) -> tuple[Cost, Cost]:
    """`cost(cause, effect)` of x -> y, then of y -> x.

    The two calls share nothing, so swapping the columns swaps the results to the last bit.
    """
    from threadpoolctl import threadpool_limits

    # One thread always sums in one order. Only libraries that are loaded already get the limit.
    with threadpool_limits(limits=1):
        return cost(pair.x, pair.y), cost(pair.y, pair.x)


def evidence(
    score: float, *, variants: Mapping[str, float] | None = None, notes: tuple[Note, ...] = ()
) -> Evidence:
    columns = {f"variant:{name}": float(value) for name, value in (variants or {}).items()}
    return Evidence(float(score), notes=notes, diagnostics=columns)


def require_choice(kind: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise unknown_name(kind, value, choices)


def require_positive(method: str, **settings: float) -> None:
    for name, value in settings.items():
        if not value > 0:
            raise InputError(f"{method} setting {name!r} must be positive, not {value!r}")
