"""Pickle a public result as plain data, so that private classes are free to move and to change.

A private record is stored as a dictionary, and is rebuilt from the annotation of the field that
holds it. A field that is added later needs a default, which stands in when an older pickle opens.
"""

from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

from whichway.base.notes import UNKNOWN, Note

Public = TypeVar("Public", bound=type)


def public(cls: Public) -> Public:
    """Have a dataclass pickle as `whichway.<its name>`, with plain data for its fields.

    Its method `_migrated`, if it has one, gets the stored fields first and returns today's.
    """
    annotations = get_type_hints(cls)  # now, while they are looked up in the class's own module

    def restore(result: Any, stored: dict[str, Any]) -> None:
        if hasattr(result, "_migrated"):
            stored = result._migrated(stored)
        defaults = {each.name: each.default for each in fields(result)}
        for name, default in defaults.items():
            value = _rebuilt(annotations[name], stored[name]) if name in stored else default
            assert value is not MISSING, f"{cls.__name__}.{name} needs a default"
            vars(result)[name] = value

    cls.__module__ = "whichway"
    cls.__getstate__ = _plain  # type: ignore[assignment, method-assign]
    cls.__setstate__ = restore  # type: ignore[attr-defined]
    return cls


def _field_names(cls: Any) -> tuple[str, ...]:
    """Of a dataclass or a named tuple. Any other type has none."""
    if is_dataclass(cls):
        return tuple(each.name for each in fields(cls))
    return getattr(cls, "_fields", ())


def _plain(value: Any) -> Any:
    if names := _field_names(type(value)):
        return {name: _plain(getattr(value, name)) for name in names}
    if isinstance(value, Note):
        return str(value)
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_plain, value))
    return value


def _rebuilt(annotation: Any, value: Any) -> Any:
    if value is None or type(value) is annotation:
        return value
    if annotation is Note:
        return Note(UNKNOWN, value)
    if names := _field_names(annotation):
        annotations = get_type_hints(annotation)
        known = [name for name in names if name in value]
        return annotation(**{name: _rebuilt(annotations[name], value[name]) for name in known})
    container, parts = get_origin(annotation), get_args(annotation)
    if container in (Union, UnionType):  # only `Record | None` can hold a record
        return _rebuilt(parts[0], value) if type(None) in parts else value
    if container in (dict, Mapping):
        return {key: _rebuilt(parts[1], each) for key, each in value.items()}
    if container is tuple and parts[-1] is not Ellipsis:
        return tuple(_rebuilt(part, each) for part, each in zip(parts, value, strict=True))
    if container in (list, tuple):
        return container(_rebuilt(parts[0], each) for each in value)
    return value
