"""Take a method from a pair to its evidence.

`analyse` runs the stages in one go. The workflow runs the same stages as separate jobs.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from whichway.data.pair import Pair
from whichway.engines.contract import Fit, Run
from whichway.errors import FitError
from whichway.methods.contract import Evidence, Method


@dataclass(frozen=True, eq=False)
class Analysis:
    pair: Pair  # as the method saw it
    evidence: Evidence
    fits: Mapping[str, Fit] = field(default_factory=dict)  # by term


NOT_CONVERGED = "did not converge"  # in a note


def analyse(method: Method, pair: Pair, run: Run) -> Analysis:
    method.require_installed()
    pair = prepare(method, pair, run)
    if method.fit_directions is None:
        return Analysis(pair, score(method, pair, run))
    fits: dict[str, Fit] = {}
    if method.fit_marginals:
        fits["x"], fits["y"] = method.fit_marginals([pair.x, pair.y], method.settings, run)
    forward, backward = direction_terms(method)
    fits[forward], fits[backward] = method.fit_directions(
        directions(pair, fits), method.settings, run
    )
    return Analysis(pair, combine(method, fits), fits)


def prepare(method: Method, pair: Pair, run: Run) -> Pair:
    """The rows and values that the method will see. The pair's notes say what was done."""
    pair = pair.sample(method.max_rows, run.seed)
    return method.prepare(pair, method.settings, run) if method.prepare else pair


def directions(pair: Pair, marginals: Mapping[str, Fit]) -> list[Direction]:
    """x -> y, then y -> x."""
    return [
        Direction(pair.x, pair.y, marginals.get("y"), pair.unwarped),
        Direction(pair.y, pair.x, marginals.get("x"), pair.swapped().unwarped),
    ]


def direction_terms(method: Method) -> tuple[str, str]:
    """The names of the two fits that `fit_directions` gives."""
    return ("y|x", "x|y") if method.fit_marginals else ("x->y", "y->x")


def score(method: Method, pair: Pair, run: Run) -> Evidence:
    """The evidence of a method that gives one number for both directions."""
    assert method.score is not None
    found = method.score(pair, method.settings, run)
    return _finite(method, found if isinstance(found, Evidence) else Evidence(float(found)))


def combine(method: Method, fits: Mapping[str, Fit]) -> Evidence:
    """The log Bayes factor: the terms of x -> y less those of y -> x."""
    sides = (("x", "y|x"), ("y", "x|y")) if method.fit_marginals else (("x->y",), ("y->x",))
    terms = {term: float(fits[term].value) for side in sides for term in side}
    forward, backward = (sum(terms[term] for term in side) for side in sides)
    notes = [f"Term {term}: {note}" for term in terms for note in fits[term].notes]
    notes += [f"The fit of {term} {NOT_CONVERGED}." for term in terms if not fits[term].converged]
    error = math.hypot(*(fits[term].error for term in terms))
    evidence = Evidence(forward - backward, error, terms, tuple(notes))
    return _finite(method, method.revise(evidence, fits) if method.revise else evidence)


def _finite(method: Method, evidence: Evidence) -> Evidence:
    if not math.isfinite(evidence.score):
        broken = [term for term, value in evidence.terms.items() if not math.isfinite(value)]
        raise FitError(
            f"{method.name} found no finite value for {', '.join(broken) or 'its score'}"
        )
    return replace(evidence, score=float(evidence.score))
