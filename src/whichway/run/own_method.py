"""A researcher's own method: a file with a function `score`.

The function is called in both column orders, so that neither order can help it.
"""

import hashlib
import inspect
import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any

from whichway.base.errors import FitError, InputError
from whichway.base.notes import Note
from whichway.base.pair import Array, Pair
from whichway.methods.contract import Evidence, Run, Scorer

ASYMMETRY = "asymmetry"  # a diagnostic: the largest |s(x, y) + s(y, x)|, or 0 if it is rounding
_SCORE, _VARIANT = "score", "variant:"


@dataclass(frozen=True)
class OwnMethod:
    file: str
    version: int | str  # a digest of the file, as it was when the work was planned
    settings: Mapping[str, Any] = field(default_factory=dict)

    def as_method(self, name: str, max_rows: int | None = None) -> Scorer:
        """The file is not run until a pair is scored."""

        def score(pair: Pair, settings: Mapping[str, Any], run: Run) -> Evidence:
            function = self.function
            return mirrored_score(name, lambda x, y: function(x, y, run.seed, **settings), pair)

        return Scorer(
            name=name,
            label=name,
            assumes="",
            version=self.version,
            settings=self.settings,
            max_rows=max_rows,
            score=score,
        )

    @cached_property
    def function(self) -> Callable[..., Any]:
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


def version_of_file(name: str, file: str) -> str:
    if not Path(file).is_file():
        raise InputError(f"the file of method {name!r} is missing: {file}")
    return _version_of(Path(file).read_bytes())


def _version_of(code: bytes) -> str:
    return hashlib.sha256(code).hexdigest()[:16]


def mirrored_score(name: str, score: Callable[[Array, Array], Any], pair: Pair) -> Evidence:
    """(s(x, y) - s(y, x)) / 2, for the function's score and for each of its variants."""
    # The values decide which call is first, or a function with a memory could tell.
    sign = 1 if pair.x.tobytes() <= pair.y.tobytes() else -1
    orders = [(pair.x, pair.y), (pair.y, pair.x)][::sign]
    forward, backward = [_scores(name, score(x.copy(), y.copy())) for x, y in orders][::sign]
    if forward.keys() != backward.keys():
        raise FitError(f"{name} returned other variants when the columns were swapped")
    halves = {key: forward[key] / 2 - backward[key] / 2 for key in forward}
    gaps = {
        key: abs(forward[key] + backward[key])
        for key in forward
        if not math.isclose(forward[key], -backward[key], rel_tol=1e-6, abs_tol=1e-12)
    }
    notes = []
    if gaps:
        key = next(iter(gaps))
        text = (
            f"The function's {key} is {forward[key]:+.4g}, and {backward[key]:+.4g} with the "
            "columns swapped. These do not mirror each other, so half their difference was used."
        )
        notes.append(Note(ASYMMETRY, text))
    main = halves.pop(_SCORE)
    diagnostics = {**halves, ASYMMETRY: max(gaps.values(), default=0.0)}
    return Evidence(main, notes=tuple(notes), diagnostics=diagnostics)


def _scores(name: str, found: Any) -> dict[str, float]:
    if not isinstance(found, Mapping):
        found = {_SCORE: found}
    if _SCORE not in found or {"best", f"{_VARIANT}best"} & set(found):  # a row of the tables
        raise FitError(f"{name} must return the key 'score', and no variant named 'best'")
    scores = {}
    for key, value in {_SCORE: found[_SCORE], **found}.items():
        key = key if key == _SCORE else _VARIANT + str(key).removeprefix(_VARIANT)
        if not isinstance(value, Real) and getattr(value, "shape", None) != ():
            raise FitError(f"{name} must return one number, not {value!r:.40}")
        if not math.isfinite(value):
            raise FitError(f"{name} found no finite value for its {key}")
        scores[key] = float(value)
    return scores
