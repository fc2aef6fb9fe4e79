"""Check what a caller hands in, and cut it to the rows that will be used."""

from pathlib import Path
from typing import Any

from whichway.analysis.describe.described_table import DescribedTable
from whichway.base.errors import InputError, failing_as, listed, whole_number
from whichway.base.pair import MAX_ROWS, Pair
from whichway.methods.contract import Method, Run
from whichway.methods.registry import NAMES, get_method
from whichway.run.own_method import OwnMethod, version_of_file

MAX_SEED = 2**32 - 1  # the largest that every library behind a method accepts


def checked_method(name: Any) -> Method:
    if isinstance(name, str | Path) and str(name).endswith(".py"):
        file, short_name = str(name), Path(name).name
        own = OwnMethod(file, version_of_file(short_name, file))
        with failing_as(InputError, f"cannot load {name}"):
            _ = own.function
        return own.as_method(short_name)
    if not isinstance(name, str):
        raise InputError(f"the method must be a name, such as 'auto', not {name!r:.40}")
    method = get_method(name)
    method.require_installed()
    return method


def checked_run(seed: Any) -> Run:
    return Run(whole_number("the seed", seed, MAX_SEED))


def bearable_by(method: Method, described: DescribedTable) -> DescribedTable:
    """Return the table for this method. One that takes no covariates gets no group by itself."""
    if method.takes_covariates:
        return described
    if described.given or described.choices.lags or described.choices.group:
        able = [name for name in NAMES if get_method(name).takes_covariates]
        raise InputError(
            f"method {method.name!r} cannot take covariates, groups or lags; "
            f"choose from {listed(able)}"
        )
    return described.stating(group=False)


def rows_to_use(pair: Pair, method: Method, run: Run) -> Pair:
    most = min(MAX_ROWS, method.max_rows or MAX_ROWS)
    return method.sample(pair, most, run.seed) if len(pair) > most else pair
