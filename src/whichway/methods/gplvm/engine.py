"""Run terms' searches: on a CPU in turn or side by side, and on a GPU in batches."""

from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController

from whichway.methods.gplvm.covariates import search_given
from whichway.methods.gplvm.optimisation import Optimisation, Optimum, optimise_in_numpy
from whichway.methods.gplvm.search import (
    MOST_ROWS_IN_RACE,
    USUAL_GRIDS,
    Result,
    Steps,
    resume,
    search_conditional,
    search_marginal,
)
from whichway.methods.gplvm.settings import Settings
from whichway.methods.gplvm.solution import to_fit
from whichway.methods.terms import Fit, Run, Term


def fit_terms(terms: Sequence[Term], settings: Settings, run: Run) -> list[Fit]:
    searches = [_search(term, settings) for term in terms]
    if run.device == "gpu":
        from whichway.methods.gplvm.in_jax import run_batched
        from whichway.methods.runtime.jax_session import jax_session

        with jax_session(run.device):
            return run_batched(searches)
    if run.threads == 1 or terms[0].cause is None:  # marginals run in NumPy, which holds the GIL
        return list(map(run_alone, searches))
    return run_side_by_side(searches, run.threads)


def optimise_alone(request: Optimisation) -> Optimum:
    """Compile only the shapes that most pairs need, since each takes as long as ten pairs do.

    The choice depends on the request alone, so no result depends on what is compiled already.
    """
    term = request.term
    is_usual = (len(term.knots), request.w_points) in USUAL_GRIDS and term.covariates is None
    if not is_usual or len(term.y) > MOST_ROWS_IN_RACE:
        return optimise_in_numpy(request)
    from whichway.methods.gplvm.in_jax import optimise_compiled

    return optimise_compiled(request)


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
    with _on_one_thread():
        step = resume(search, None)
        while isinstance(step, Optimisation):
            step = resume(search, optimise_alone(step))
    return step


def run_side_by_side(searches: Sequence[Steps[Result]], threads: int) -> list[Result]:
    """A thread gets one short optimisation at a time, so that Ctrl-C need not wait for a search."""
    running: dict[Future[Optimum], int] = {}
    finished: dict[int, Result] = {}

    def advance(index: int, optimum: Optimum | None) -> None:
        step = resume(searches[index], optimum)
        if isinstance(step, Optimisation):
            running[pool.submit(optimise_alone, step)] = index
        else:
            finished[index] = step

    with _on_one_thread(), ThreadPoolExecutor(threads) as pool:
        for index in range(len(searches)):
            advance(index, None)
        while running:
            for done in wait(running, return_when=FIRST_COMPLETED).done:
                advance(running.pop(done), done.result())
    return [finished[index] for index in range(len(searches))]


def _on_one_thread() -> AbstractContextManager:
    """Our matrices are too small for BLAS's threads to help, and one always sums in one order."""
    return _blas().limit(limits=1)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController()
