"""Run many terms' searches: on a CPU in turn or side by side, and on a GPU in batches."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

import numpy as np

from whichway.methods.gplvm.ahead import finish_conditionals, start_conditionals
from whichway.methods.gplvm.covariates import search_given
from whichway.methods.gplvm.optimisation import (
    Optimisation,
    Optimum,
    Shape,
    optimise_alone,
    optimise_together,
)
from whichway.methods.gplvm.search import Result, Steps, search_conditional, search_marginal
from whichway.methods.gplvm.settings import Settings
from whichway.methods.gplvm.solution import to_fit
from whichway.methods.runtime.jax_session import jax_session, thread_session
from whichway.methods.runtime.lanes import Lanes
from whichway.methods.terms import Fit, Run, Term

_MAX_LANES = 128
_BATCH_ROWS = 2**18  # in all lanes together; enough to fill a large GPU


def fit_terms(terms: Sequence[Term], settings: Settings, run: Run) -> list[Fit]:
    searches = [_search(term, settings) for term in terms]
    with jax_session(run.device):
        if run.device == "gpu":
            return run_batched(searches)
        if run.threads == 1:
            return list(map(run_alone, searches))
        if terms[0].cause is None:  # its conditionals come next
            distinct = max(len(np.unique(term.target.values)) for term in terms)
            start_conditionals(distinct, run.threads)
            return run_side_by_side(searches, run.threads)
        fits = run_side_by_side(searches, run.threads)
        finish_conditionals()
        return fits


def _search(term: Term, settings: Settings) -> Steps[Fit]:
    if term.given or term.group:
        return (yield from search_given(term, settings))
    target = term.target.standardised
    if term.cause is None:
        return to_fit((yield from search_marginal(target, settings)))
    assert term.marginal is not None
    cause = term.cause.standardised
    return to_fit((yield from search_conditional(cause, target, term.marginal, settings)))


def run_alone(search: Steps[Result]) -> Result:
    step = _resume(search, None)
    while isinstance(step, Optimisation):
        step = _resume(search, optimise_alone(step))
    return step


def run_side_by_side(searches: Sequence[Steps[Result]], threads: int) -> list[Result]:
    """A thread gets one short optimisation at a time, so that Ctrl-C need not wait for a search."""
    running: dict[Future[Optimum], int] = {}
    finished: dict[int, Result] = {}
    optimise = thread_session()(optimise_alone)

    def resume(index: int, optimum: Optimum | None) -> None:
        step = _resume(searches[index], optimum)
        if isinstance(step, Optimisation):
            running[pool.submit(optimise, step)] = index
        else:
            finished[index] = step

    with ThreadPoolExecutor(threads) as pool:
        for index in range(len(searches)):
            resume(index, None)
        while running:
            for done in wait(running, return_when=FIRST_COMPLETED).done:
                resume(running.pop(done), done.result())
    return [finished[index] for index in range(len(searches))]


def run_batched(searches: Sequence[Steps[Result]], max_lanes: int = _MAX_LANES) -> list[Result]:
    """Always serve the shape that most searches are waiting for."""
    waiting: dict[Shape, list[tuple[int, Optimisation]]] = defaultdict(list)
    finished: dict[int, Result] = {}
    lanes: dict[Shape, Lanes] = {}

    def resume(index: int, optimum: Optimum | None) -> None:
        step = _resume(searches[index], optimum)
        if isinstance(step, Optimisation):
            waiting[step.shape].append((index, step))
        else:
            finished[index] = step

    for index in range(len(searches)):
        resume(index, None)
    while len(finished) < len(searches):
        shape = max(waiting, key=lambda shape: len(waiting[shape]))
        if shape not in lanes:
            filling = max(1, _BATCH_ROWS // shape.rows)
            lanes[shape] = Lanes(min(filling, max_lanes), shape.lane_bytes)
        queue = waiting[shape]
        optima = lanes[shape].serve([optimisation for _, optimisation in queue], optimise_together)
        served, waiting[shape] = queue[: len(optima)], queue[len(optima) :]
        for (index, _), optimum in zip(served, optima, strict=True):
            resume(index, optimum)
    return [finished[index] for index in range(len(searches))]


def _resume(search: Steps[Result], optimum: Optimum | None) -> Optimisation | Result:
    """The search's next request, or its result."""
    try:
        return next(search) if optimum is None else search.send(optimum)
    except StopIteration as end:
        return end.value
