"""What a method is, and what it hands back.

A method has one of three shapes, told apart by the functions that it gives:

- `score` alone: one number for both directions (the baselines).
- `fit_directions`: the evidence of each direction, fitted apart (the MCM).
- `fit_marginals` too: each column's evidence first, then each conditional's (the GPLVM).

The fitting functions take and return lists, so that an engine may batch them on a GPU. An
item's result must not depend on its neighbours. A module that defines a `Method` imports
nothing heavier than NumPy at its top: the workflow and `whichway methods` import them all.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from importlib.util import find_spec
from typing import Any, Literal

import numpy as np

from whichway.data.column import Array
from whichway.data.pair import Pair
from whichway.errors import InputError, NotInstalledError, unknown_name

Device = Literal["cpu", "gpu"]


@dataclass(frozen=True)
class Run:
    """What a fit may depend on besides its data and its settings."""

    seed: int = 0
    device: Device = "cpu"


@dataclass(frozen=True, eq=False)
class Fit:
    """The evidence of one marginal, one conditional, or one whole direction."""

    value: float  # in nats; higher is better
    error: float = 0.0  # its Monte Carlo standard error
    converged: bool = True
    notes: tuple[str, ...] = ()
    arrays: Mapping[str, np.ndarray] = field(default_factory=dict)  # for warm starts and pictures


@dataclass(frozen=True, eq=False)
class Direction:
    """The hypothesis that `cause` causes `effect`. Both are standardised."""

    cause: Array
    effect: Array
    effect_marginal: Fit | None = None  # given when the method fits marginals
    unwarped: tuple[Array, Array] | None = None  # cause and effect, as in `Pair.unwarped`


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a method found on one pair."""

    score: float  # positive favours x -> y
    error: float = 0.0
    terms: Mapping[str, float] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    diagnostics: Mapping[str, float] = field(default_factory=dict)  # further columns of scores.csv


@dataclass(frozen=True)
class NoSettings:
    pass


@dataclass(frozen=True, kw_only=True)
class Method:
    name: str
    label: str  # as printed in tables
    assumes: str  # one line for `whichway methods`
    version: int  # raise it when results change: the workflow then refits
    settings: Any = NoSettings()  # a frozen dataclass, passed to each function below
    max_rows: int | None = None  # above this, a seeded sample is used
    extra: str | None = None  # the optional dependency group that it needs,
    requires: tuple[str, ...] = ()  # and the modules which show that it is installed
    gpu: bool = False  # whether it can use one

    prepare: Callable[[Pair, Any, Run], Pair] | None = None  # must treat both columns alike
    score: Callable[[Pair, Any, Run], float | Evidence] | None = None
    fit_marginals: Callable[[Sequence[Array], Any, Run], list[Fit]] | None = None
    fit_directions: Callable[[Sequence[Direction], Any, Run], list[Fit]] | None = None
    revise: Callable[[Evidence, Mapping[str, Fit]], Evidence] | None = None  # after the fits
    # p(effect | cause) of one direction's fit at standardised values, shape (causes, effects)
    density: Callable[[Fit, Array, Array], Array] | None = None

    @property
    def installed(self) -> bool:
        return all(find_spec(module) is not None for module in self.requires)

    @property
    def install_command(self) -> str:
        return f'pip install ".[{self.extra}]"'

    def require_installed(self) -> None:
        if not self.installed:
            raise NotInstalledError(
                f"method {self.name!r} needs the {self.extra!r} extra: "
                f"run {self.install_command} in a clone of whichway"
            )

    def configured(self, changes: Mapping[str, Any]) -> Method:
        """This method with some settings changed. Every method has the setting `max_rows`."""
        known = [setting.name for setting in fields(self.settings)]
        own = {name: value for name, value in changes.items() if name != "max_rows"}
        for name, value in own.items():
            if name not in known:
                raise unknown_name(f"{self.name} setting", name, [*known, "max_rows"])
            default = getattr(self.settings, name)
            own[name] = _like(default, value, f"{self.name} setting {name!r}")
        settings = replace(self.settings, **own)
        return replace(self, settings=settings, max_rows=changes.get("max_rows", self.max_rows))


def _like(default: Any, value: Any, what: str) -> Any:
    """A value from a config file, in the type of the setting's default."""
    if isinstance(default, tuple) and isinstance(value, list):
        return tuple(value)
    if isinstance(default, float) and type(value) is int:
        return float(value)
    if default is not None and type(value) is not type(default):
        raise InputError(f"{what} must be of type {type(default).__name__}, not {value!r}")
    return value
