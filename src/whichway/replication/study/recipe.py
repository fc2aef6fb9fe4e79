"""A method with its settings and seed, in plain values that a job can be handed."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from whichway.base.errors import InputError
from whichway.methods.contract import Method
from whichway.methods.registry import get_method
from whichway.replication.study.in_context import with_checks
from whichway.replication.study.searchers import SEARCHERS
from whichway.run.own_method import OwnMethod, version_of_file
from whichway.run.store import method_key

Subject = Literal["pairs", "scenarios", "tables"]  # what a study's data sets hold


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Plain values only, so that a recipe can be a rule's parameter and a part of a JSON file."""

    name: str
    version: int | str  # a method's own number, or a digest of its code
    settings: Mapping[str, Any] = field(default_factory=dict)  # with every default filled in
    max_rows: int | None = None
    seed: int = 0
    file: str | None = None
    subject: Subject = "pairs"

    @cached_property
    def key(self) -> str:
        """The name of its folder of jobs. Moving a method's file changes nothing."""
        return method_key(self.method, self.seed)

    @cached_property
    def method(self) -> Method:
        """The method with these settings. A researcher's file is not run until it is needed."""
        if self.subject == "tables":
            return replace(SEARCHERS[self.name], version=self.version)
        if self.file is None:
            method = get_method(self.name).configured({**self.settings, "max_rows": self.max_rows})
            return method if self.subject == "pairs" else with_checks(method, self.version)
        return self.own_method.as_method(self.name, self.max_rows)

    @cached_property
    def own_method(self) -> OwnMethod:
        assert self.file is not None
        return OwnMethod(self.file, self.version, self.settings)


def make_recipe(name: str, options: Mapping[str, Any], *, cap: int | None, seed: int) -> Recipe:
    """The recipe for a method's entry in the config, in a study that allows `cap` rows."""
    settings = dict(options.get("settings", {}))
    rows = settings.get("max_rows")
    if rows is not None and (type(rows) is not int or rows < 1):
        raise InputError(f"{name} setting 'max_rows' must be a number of rows, not {rows!r}")
    version: int | str
    if file := options.get("file"):
        settings.pop("max_rows", None)
        version = version_of_file(name, file)
    else:
        method = get_method(name).configured(settings)
        settings, rows, version = asdict(method.settings), method.max_rows, method.version
    return Recipe(
        name=name,
        version=version,
        settings=json.loads(json.dumps(settings)),
        max_rows=min(filter(None, (rows, cap)), default=None),
        seed=seed,
        file=file,
    )
