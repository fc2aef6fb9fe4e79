"""Check what a caller hands in, and cut it to the rows that will be used."""

from numbers import Integral
from pathlib import Path
from typing import Any

from whichway.data.codes import notes_on_codes
from whichway.data.pair import Pair
from whichway.errors import InputError, failing_as, listed
from whichway.methods.contract import Method, Run
from whichway.methods.registry import NAMES, get_method
from whichway.run.recipe import make_recipe

MAX_ROWS = 20_000  # the time grows with the rows; every benchmark pair is smaller than this
MAX_SEED = 2**32 - 1  # the largest that every library behind a method accepts


def checked_method(name: Any) -> Method:
    if isinstance(name, str | Path) and str(name).endswith(".py"):
        recipe = make_recipe(Path(name).name, {"file": str(name)}, cap=None, seed=0)
        with failing_as(InputError, f"cannot load {name}"):
            _ = recipe.own_function
        return recipe.method
    if not isinstance(name, str):
        raise InputError(f"the method must be a name, such as 'auto', not {name!r:.40}")
    method = get_method(name)
    method.require_installed()
    return method


def checked_run(seed: Any) -> Run:
    if isinstance(seed, bool) or not isinstance(seed, Integral) or not 0 <= int(seed) <= MAX_SEED:
        raise InputError(f"the seed must be a whole number from 0 to {MAX_SEED}, not {seed!r:.40}")
    return Run(int(seed))


def require_covariates(method: Method) -> None:
    if not method.takes_covariates:
        able = [name for name in NAMES if get_method(name).takes_covariates]
        raise InputError(
            f"method {method.name!r} cannot take covariates or lags; choose from {listed(able)}"
        )


def rows_to_use(pair: Pair, method: Method, run: Run) -> Pair:
    """The pair within the row limits, with a note on any value that looks like a code."""
    notes = [
        note
        for each in (*pair.columns, *pair.given)
        if not each.levels and not each.past_of
        for note in notes_on_codes(each.name, each.values)
    ]
    pair, most = pair.noted(*notes), min(MAX_ROWS, method.max_rows or MAX_ROWS)
    return method.sample(pair, most, run.seed) if len(pair) > most else pair
