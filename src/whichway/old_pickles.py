"""Open the pickles of version 0.1.0, which name private classes at addresses that are gone.

Each private record is read as a dictionary of its fields, as `base.pickling` writes it today.
The oldest pickles also name `methods.contract.Fit`, which is still found there.
"""

import sys
from functools import partial
from types import ModuleType
from typing import Any

_PUBLIC = ("Effect", "FitError", "Graph", "InputError", "Result")
_DATACLASSES = ("Axis", "Fit", "Origin", "Report", "Scale", "Sizing")
_NAMED_TUPLES = {
    "Interval": ("estimate", "low", "high"),
    "Link": ("shape", "cause", "effect"),
    "Sensitivity": ("to_remove", "to_doubt", "strongest", "of_x", "of_y"),
}
_OLD_MODULES = (
    "api.effect.result",
    "api.graph.result",
    "api.result",
    "engines.contract",
    "errors",
    "methods.effect.estimate",
    "methods.effect.trust",
    "methods.shape",
    "render.axis",
    "render.result.axis",
    "render.result.effect.text",
)


class _Fields(dict):
    def __setstate__(self, fields: dict[str, Any]) -> None:
        self.update(fields)


def register_old_modules() -> None:
    for name in _OLD_MODULES:
        module = ModuleType(f"whichway.{name}")
        vars(module)["__getattr__"] = _old_class
        sys.modules[module.__name__] = module


def _old_class(name: str) -> Any:
    if name in _PUBLIC:
        return getattr(sys.modules["whichway"], name)
    if name in _DATACLASSES:
        return _Fields
    if name in _NAMED_TUPLES:
        return type(name, (), {"__new__": partial(_by_field, _NAMED_TUPLES[name])})
    raise AttributeError(name)


def _by_field(fields: tuple[str, ...], _: type, *values: Any) -> dict[str, Any]:
    return dict(zip(fields, values, strict=True))
