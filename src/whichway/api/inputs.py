"""Check what a caller hands in, and cut it to the rows that will be used."""

import sys
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

from whichway.data.codes import likely_codes
from whichway.data.pair import Pair, make_pair
from whichway.data.table.table import TableColumn, from_sequence
from whichway.errors import InputError, failing_as
from whichway.methods.contract import Method, Run
from whichway.methods.registry import get_method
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


def pair_of(x: Any, y: Any) -> Pair:
    """Two of a caller's sequences as a pair, named after them if they are Series."""
    (x, x_name), (y, y_name) = _named(x, "x"), _named(y, "y")
    if x_name == y_name:
        x_name, y_name = f"{x_name} (x)", f"{y_name} (y)"
    if _is_series(x) and _is_series(y) and len(x) == len(y) and not x.index.equals(y.index):
        raise InputError(
            f"{x_name!r} and {y_name!r} have different indexes; pair them by label with "
            "x.align(y), or by position with .to_numpy()"
        )
    first, second = _variable(x, x_name), _variable(y, y_name)
    pair = make_pair(first.as_variable(), second.as_variable())
    return replace(pair, notes=(*first.notes, *second.notes, *pair.notes))


def rows_to_use(pair: Pair, method: Method, run: Run) -> Pair:
    """The pair within the row limits, with a note on any value that looks like a code."""
    notes = [
        f"Column {name!r} holds {code:g} in {(column == code).sum():,} of its rows. "
        "It was read as a number; if it means missing, replace it with NA."
        for name, column in zip(pair.names, pair.values, strict=True)
        for code in likely_codes(column)
    ]
    return pair.noted(*notes).sample(min(MAX_ROWS, method.max_rows or MAX_ROWS), run.seed)


def _variable(values: Any, name: str) -> TableColumn:
    categories = getattr(getattr(values, "dtype", None), "categories", None)
    if categories is not None and categories.dtype.kind in "iuf":  # numbers keep their spacing
        values = values.astype(float)
    return from_sequence(values, name)


def _named(values: Any, default: str) -> tuple[Any, str]:
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(values, pandas.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    return values, str(values.name) if _is_series(values) and values.name is not None else default


def _is_series(values: Any) -> bool:
    pandas = sys.modules.get("pandas")  # a caller who has not imported it has no Series
    return pandas is not None and isinstance(values, pandas.Series)
