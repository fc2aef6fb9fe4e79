"""What a method is, and what it hands back. Each shape of method has a type of its own:

- `Scorer`: one function judges both directions (the baselines).
- `Joint`: one term for each direction (the MCM).
- `Factorised`: a marginal and a conditional term for each direction (the GPLVM).
- `Ensemble`: other methods as its components, and a function that combines their evidence.

A module that defines a method imports nothing heavier than NumPy at its top: the workflow and
`whichway methods` import them all.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any, Literal, Self

from whichway.base.errors import InputError, NotInstalledError, unknown_name
from whichway.base.lone_rows import without_lone_rows
from whichway.base.notes import Note, of_kind
from whichway.base.pair import Array, Pair
from whichway.base.row_order import in_canonical_order
from whichway.methods.terms import Fit, Library, Run, Term

Verdict = Literal["x->y", "y->x", "independent", "undecided"]
Density = Callable[[Fit, Array, Array], Array]  # p(effect | cause), shape (causes, effects)
Sides = tuple[tuple[str, ...], ...]  # the names of the terms of x -> y, and those of y -> x

# A pair's stages, in order. The workflow runs each as a job of its own.
STAGES = MARGINALS, FORWARD, BACKWARD, SCORE = "marginals", "forward", "backward", "score"
# Of all that is done with covariates, groups and lags. Raise it when such results change. It enters
# only the keys of such pairs, so no plain fit is repeated for it.
CONTEXT_VERSION = 5
# Kinds of notes.
NOT_CONVERGED = "did not converge"
# The note, and the diagnostic "fell back:TERM", of a slow route that kept the fast engine's fit.
FELL_BACK = "fell back"
NO_DIRECTION = "no direction"  # why the verdict names none


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a method found on one pair."""

    score: float  # positive favours x -> y
    error: float = 0.0
    terms: Mapping[str, float] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    diagnostics: Mapping[str, float] = field(default_factory=dict)  # further columns of scores.csv
    verdict: Verdict | None = None  # if it names no direction, a note of kind NO_DIRECTION says why
    probability: float | None = None  # of x -> y, given that one column causes the other

    @property
    def is_directed(self) -> bool:
        return self.verdict in ("x->y", "y->x")

    def decided(self) -> Evidence:
        """With a verdict: the method's own, or else the sign of the score."""
        if self.verdict:
            return self
        if abs(self.score) > self.error:
            return replace(self, verdict="x->y" if self.score > 0 else "y->x")
        why = (
            f"The score is within its Monte Carlo error, {self.error:.2g}, of zero."
            if self.score
            else "The two directions have exactly the same score."
        )
        return replace(self, verdict="undecided", notes=(*self.notes, Note(NO_DIRECTION, why)))


@dataclass(frozen=True)
class NoSettings:
    pass


@dataclass(frozen=True, kw_only=True)
class Method(ABC):
    name: str
    label: str  # as printed in tables
    assumes: str  # one line for `whichway methods`
    version: int | str  # raise it when results change: stored work is then done again
    settings: Any = NoSettings()  # a frozen dataclass, passed to the method's functions
    max_rows: int | None = None  # above this, a seeded sample is used
    extra: str | None = None  # the optional dependency group that it needs,
    requires: tuple[str, ...] = ()  # and the modules which show that it is installed
    gpu: bool = False  # whether it can use one
    gpu_library: Library = "jax"  # through which it does so
    takes_covariates: bool = False
    quick: bool = False  # a pair takes milliseconds, so a screen may have many more of them
    any_order: bool = False  # whether it sorts the rows, so that their order cannot matter

    @property
    @abstractmethod
    def components(self) -> Mapping[str, Component]:
        """The methods whose work is done and stored for this one."""

    @abstractmethod
    def combine(self, pair: Pair, found: Mapping[str, Evidence]) -> Evidence:
        """From the evidence of each component. This is quick, and is never stored."""

    @property
    def lead(self) -> Component:
        """The first component, whose rows, terms and picture a result shows."""
        return next(iter(self.components.values()))

    @property
    def stages(self) -> tuple[str, ...]:
        used = {stage for each in self.components.values() for stage in each.stages}
        return tuple(stage for stage in STAGES if stage in used)

    @property
    def installed(self) -> bool:
        return all(find_spec(module) is not None for module in self.requires)

    @property
    def install_command(self) -> str:
        return f'pip install ".[{self.extra}]"'

    def sample(self, pair: Pair, max_rows: int | None, seed: int) -> Pair:
        return (in_canonical_order(pair) if self.any_order else pair).sample(max_rows, seed)

    def require_installed(self) -> None:
        if not self.installed:
            raise NotInstalledError(
                f"method {self.name!r} needs the {self.extra!r} extra: "
                f"run {self.install_command} in a clone of whichway"
            )

    def configured(self, changes: Mapping[str, Any]) -> Self:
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


@dataclass(frozen=True, kw_only=True)
class Component(Method):
    """A method that does its own work, and so can also be a part of an `Ensemble`."""

    # It must treat both columns alike, and say in the pair's notes what it did.
    preprocess: Callable[[Pair, Any, Run], Pair] = lambda pair, settings, run: pair
    density: Density | None = None  # of a direction's last term, at standardised values
    sides: Sides = ()

    @property
    def components(self) -> Mapping[str, Component]:
        return {self.name: self}

    def combine(self, pair: Pair, found: Mapping[str, Evidence]) -> Evidence:
        return found[self.name]

    def prepare(self, pair: Pair, run: Run) -> Pair:
        """The rows and values that the method will see."""
        sampled = self.sample(pair, self.max_rows, run.seed)
        return without_lone_rows(self.preprocess(sampled, self.settings, run))


@dataclass(frozen=True, kw_only=True)
class Scorer(Component):
    score: Callable[[Pair, Any, Run], Evidence]
    stages = (SCORE,)


@dataclass(frozen=True, kw_only=True)
class Bayesian(Component):
    """Its score is a log Bayes factor: the terms of x -> y less those of y -> x."""

    # It takes a list, so that a GPU can fit a batch. No fit may depend on its neighbours.
    fit: Callable[[Sequence[Term], Any, Run], list[Fit]]

    @abstractmethod
    def terms(self, stage: str, pair: Pair, earlier: Mapping[str, Fit]) -> dict[str, Term]:
        """The terms of one stage by name, given the fits of the marginals."""

    def evidence(self, fits: Mapping[str, Fit]) -> Evidence:
        terms = {term: float(fits[term].value) for side in self.sides for term in side}
        forward, backward = (sum(terms[term] for term in side) for side in self.sides)
        notes = [Note("fit", f"Term {term}: {note}") for term in terms for note in fits[term].notes]
        for term in terms:
            if not fits[term].converged:
                notes.append(Note(NOT_CONVERGED, f"The fit of {term} did not converge."))
        error = math.hypot(*(fits[term].error for term in terms))
        fell_back = [term for term in terms if of_kind(fits[term].notes, FELL_BACK)]
        diagnostics = {f"{FELL_BACK}:{term}": 1.0 for term in fell_back}
        return Evidence(forward - backward, error, terms, tuple(notes), diagnostics)


@dataclass(frozen=True, kw_only=True)
class Joint(Bayesian):
    """A term is the evidence of the effect and its cause together."""

    sides: Sides = (("x->y",), ("y->x",))
    stages = (FORWARD, BACKWARD)

    def terms(self, stage: str, pair: Pair, earlier: Mapping[str, Fit]) -> dict[str, Term]:
        x, y = pair.columns
        return {"x->y": Term(y, x)} if stage == FORWARD else {"y->x": Term(x, y)}


@dataclass(frozen=True, kw_only=True)
class Factorised(Bayesian):
    sides: Sides = (("x", "y|x"), ("y", "x|y"))
    stages = (MARGINALS, FORWARD, BACKWARD)

    def terms(self, stage: str, pair: Pair, earlier: Mapping[str, Fit]) -> dict[str, Term]:
        (x, y), given, group = pair.columns, pair.given, pair.group
        if stage == MARGINALS:
            return {"x": Term(x, None, given, None, group), "y": Term(y, None, given, None, group)}
        if stage == FORWARD:
            return {"y|x": Term(y, x, given, earlier["y"], group)}
        return {"x|y": Term(x, y, given, earlier["x"], group)}


@dataclass(frozen=True, kw_only=True)
class Ensemble(Method):
    """Each component's work is stored under its own version, so a new one refits no other."""

    build: Callable[[Any], Mapping[str, Component]]  # the components, from the settings
    rule: Callable[[Pair, Mapping[str, Evidence]], Evidence]

    @property
    def components(self) -> Mapping[str, Component]:
        built = self.build(self.settings)
        return {name: replace(each, max_rows=self.max_rows) for name, each in built.items()}

    def combine(self, pair: Pair, found: Mapping[str, Evidence]) -> Evidence:
        return self.rule(pair, found)


def lazy(address: str, **options: Any) -> Callable[..., Any]:
    """The function "module:name" of whichway, imported when it is first called."""
    return lambda *arguments: resolve_name(f"whichway.{address}")(*arguments, **options)


def _like(default: Any, value: Any, what: str) -> Any:
    """A value from a config file, in the type of the setting's default."""
    if isinstance(default, tuple) and isinstance(value, list):
        return tuple(value)
    if isinstance(default, float) and type(value) is int:
        return float(value)
    if default is not None and type(value) is not type(default):
        raise InputError(f"{what} must be of type {type(default).__name__}, not {value!r}")
    return value
