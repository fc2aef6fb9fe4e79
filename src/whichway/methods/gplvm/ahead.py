"""Compile the programs that a pair will need while other work goes on.

Each is built by one evaluation on made-up rows. A search that asks for it meanwhile waits for it.
"""

import threading
from contextlib import suppress

import numpy as np

from whichway.methods.gplvm import starts
from whichway.methods.gplvm.core.model import Rows
from whichway.methods.gplvm.optimisation import SMALLEST_SIZE, Optimisation, optimise_alone
from whichway.methods.gplvm.search import MARGINAL_GRID, ONCE, USUAL_GRIDS, rows_in_race
from whichway.methods.gplvm.term_data import conditional_rows, marginal_rows
from whichway.methods.runtime.jax_session import thread_session

_compiling: list[threading.Thread] = []


def compile_marginal() -> None:
    """Every pair begins with this program, whatever its size."""
    _compile(marginal_rows(np.linspace(-1, 1, SMALLEST_SIZE)), MARGINAL_GRID[1])


def start_conditionals(distinct_rows: int, threads: int) -> None:
    """The likeliest programs, each on a thread of its own."""
    values = np.linspace(-1, 1, rows_in_race(distinct_rows))
    for x_points, w_points in USUAL_GRIDS[:threads]:
        term = conditional_rows(values, values, x_points)
        thread = threading.Thread(target=_compile, args=(term, w_points))
        thread.start()
        _compiling.append(thread)


def finish_conditionals() -> None:
    """No thread may outlive a call: its program could fork, or end, in mid-compilation."""
    with suppress(IndexError):
        while True:
            _compiling.pop().join()


def _compile(term: Rows, w_points: int) -> None:
    start = starts.ranked(term, term.y, starts.BROAD, w_points)
    with suppress(Exception), thread_session():  # the search reports the same error
        optimise_alone(Optimisation(term, start, w_points, ONCE))
