"""Tell which of two variables causes the other, by Bayesian model selection."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from whichway.base.errors import FitError, InputError
from whichway.old_pickles import register_old_modules

if TYPE_CHECKING:
    from whichway.analysis.describe.report import describe
    from whichway.analysis.describe.result import Description
    from whichway.analysis.direction.judge import direction
    from whichway.analysis.direction.result import Result
    from whichway.analysis.direction.screen import screen
    from whichway.analysis.effect.pipeline import effect
    from whichway.analysis.effect.result import Effect
    from whichway.analysis.graph.find import graph
    from whichway.analysis.graph.result import Graph

__all__ = [
    "Description",
    "Effect",
    "FitError",
    "Graph",
    "InputError",
    "Result",
    "describe",
    "direction",
    "effect",
    "graph",
    "screen",
]

# Imported on first use, so that `whichway --help` need not wait for NumPy and pandas.
_MODULES = {
    "Description": "describe.result",
    "Effect": "effect.result",
    "Graph": "graph.result",
    "Result": "direction.result",
    "describe": "describe.report",
    "direction": "direction.judge",
    "effect": "effect.pipeline",
    "graph": "graph.find",
    "screen": "direction.screen",
}

register_old_modules()


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'whichway' has no attribute {name!r}")
    return getattr(import_module(f"whichway.analysis.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
