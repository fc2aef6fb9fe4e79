"""Judge many pairs at once: the threads, and the fits that they share."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from whichway.data.column import Array
from whichway.engines.contract import Fit, Run
from whichway.methods.contract import Method

_KEPT_MARGINALS = 512  # scattered gaps give each pair its own rows, and its own marginals


def sharing_marginals(method: Method, run: Run) -> Method:
    """The same method, but it fits a column once, however many pairs and threads ask for it."""
    fit_marginals = method.fit_marginals
    if fit_marginals is None:
        return method
    guard = threading.Lock()

    @lru_cache(_KEPT_MARGINALS)
    def entry(content: bytes) -> tuple[threading.Lock, Callable[[], Fit]]:
        column = np.frombuffer(content).copy()
        return threading.Lock(), cache(lambda: fit_marginals([column], method.settings, run)[0])

    def fit_once(column: Array) -> Fit:
        with guard:
            lock, fit = entry(column.tobytes())
        with lock:
            return fit()

    def shared(columns: Sequence[Array], settings: Any, run: Run) -> list[Fit]:
        # Neighbouring pairs have their first column in common, so threads start on their second.
        return [fit_once(column) for column in columns[::-1]][::-1]

    return replace(method, fit_marginals=shared)


def worker_count(method: Method) -> int:
    if method.extra:  # TensorFlow, torch and NIFTy keep their random state in globals
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_threads(
    work: Callable[[Any], dict[str, Any]], items: list[Any], workers: int
) -> list[Any]:
    """Threads, because JAX releases the GIL: they share compiled code, and work in a notebook."""
    import_module("scipy.linalg")  # loaded now, so that its thread pool is limited too
    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    # Limited around all the work: a fit that ends would otherwise lift the limit on the others.
    with threadpool_limits(1), ThreadPoolExecutor(workers) as pool:
        try:
            futures = [pool.submit(work, item) for item in items]
            pace = {"delay": 1, "mininterval": 0.2 if watched else 5, "smoothing": 0.1}
            for done in tqdm(as_completed(futures), total=len(items), unit="pair", **pace):
                done.result()
        finally:
            pool.shutdown(cancel_futures=True)  # on Ctrl-C, only the running pairs finish
    return [future.result() for future in futures]
