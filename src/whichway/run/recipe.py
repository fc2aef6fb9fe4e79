"""A method with its settings and seed, in plain values that a job can be handed."""

import hashlib
import inspect
import json
import sys
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

from whichway.data.pair import Pair
from whichway.errors import InputError
from whichway.methods.contract import Evidence, Method, Run, Scorer
from whichway.methods.registry import get_method
from whichway.run.evaluator import analyse
from whichway.run.mirrored import mirrored_score
from whichway.run.searchers import SEARCHERS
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
            return method if self.subject == "pairs" else _in_context(method, self.version)
        return Scorer(
            name=self.name,
            label=self.name,
            assumes="",
            version=self.version,
            settings=self.settings,
            max_rows=self.max_rows,
            score=self._own_score,
        )

    @cached_property
    def own_function(self) -> Callable[..., Any]:
        """The function `score` of a researcher's file."""
        assert self.file is not None
        code = Path(self.file).read_bytes()
        if _version_of(code) != self.version:  # its fits would be stored as the old code's
            raise InputError(f"{self.file} was edited during this run: run the command again")
        module = sys.modules["whichway_own_method"] = ModuleType("whichway_own_method")
        module.__file__ = self.file
        sys.path.append(str(Path(self.file).resolve().parent))  # for the modules beside it
        # Compiled afresh: cached bytecode can miss an edit made within the same second.
        exec(compile(code, self.file, "exec"), vars(module))
        if not callable(getattr(module, "score", None)):
            raise InputError(f"{self.file} must define score(x, y, seed, **settings)")
        try:
            inspect.signature(module.score).bind("x", "y", "seed", **self.settings)
        except TypeError as error:
            raise InputError(
                f"score in {self.file} does not take x, y, seed and its settings: {error}"
            ) from None
        return module.score

    def _own_score(self, pair: Pair, settings: Mapping[str, Any], run: Run) -> Evidence:
        function = self.own_function
        return mirrored_score(self.name, lambda x, y: function(x, y, run.seed, **settings), pair)


def _in_context(method: Method, version: int | str) -> Scorer:
    """Return the method as `direction` runs it: in one step, with the checks on the rows."""
    from whichway.methods.context import in_context  # loads SciPy, which most jobs never need

    def score(pair: Pair, settings: Any, run: Run) -> Evidence:
        pair = replace(pair, notes=())  # or the record would have them twice
        return in_context(pair, analyse(method, pair, run).evidence)

    return Scorer(
        name=method.name,
        label=method.label,
        assumes=method.assumes,
        version=version,
        settings=method.settings,
        max_rows=method.max_rows,
        score=score,
    )


def _version_of(code: bytes) -> str:
    return hashlib.sha256(code).hexdigest()[:16]


def make_recipe(name: str, options: Mapping[str, Any], *, cap: int | None, seed: int) -> Recipe:
    """The recipe for a method's entry in the config, in a study that allows `cap` rows."""
    settings = dict(options.get("settings", {}))
    rows = settings.get("max_rows")
    if rows is not None and (type(rows) is not int or rows < 1):
        raise InputError(f"{name} setting 'max_rows' must be a number of rows, not {rows!r}")
    version: int | str
    if file := options.get("file"):
        if not Path(file).is_file():
            raise InputError(f"the file of method {name!r} is missing: {file}")
        settings.pop("max_rows", None)
        version = _version_of(Path(file).read_bytes())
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
