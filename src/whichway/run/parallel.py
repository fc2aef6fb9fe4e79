"""Do many pieces of work at once, on a thread or in a process for each core."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from importlib import import_module
from multiprocessing import current_process, resource_tracker
from typing import Any

from threadpoolctl import threadpool_limits

from whichway.methods.contract import Method
from whichway.methods.registry import NAMES
from whichway.methods.runtime.process_state import state_kept
from whichway.run.progress import Bar, is_watched

BLAS_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_MIN_BATCHES = 4  # fewer would not repay the second that a process takes to start
_WATCH_SECONDS = 0.2  # the longest that a worker outlives its parent


def worker_count(method: Method | None = None) -> int:
    # TensorFlow, torch and NIFTy keep their random state in globals, and a researcher's file may.
    if method and (method.extra or method.name not in NAMES):
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@state_kept()  # around all the threads, since one may start in the middle of another's import
def parallel_map(
    work: Callable[[Any], Any], items: Sequence[Any], workers: int, *, unit: str, batch: int = 0
) -> list[Any]:
    """Return the result for each item, in order, and show the progress in `unit`s.

    Threads suit JAX, which releases the GIL, and they share its compiled code. Work that holds the
    GIL gives a `batch`: it then runs in processes, which take that many items at a time.
    """
    # A worker of the caller's own pool is a daemon, which may start no process.
    if batch and (len(items) < _MIN_BATCHES * batch or current_process().daemon):
        workers = 1
    import_module("scipy.linalg")  # loaded now, so that its thread pool is limited too
    # Limited around all the work: a fit that ends would otherwise lift the limit on the others.
    with threadpool_limits(1), ExitStack() as stack:
        results: Iterator[Any]
        if workers == 1:
            results = map(work, items)
        elif batch:
            pool = process_pool(min(workers, len(items) // batch), dict.fromkeys(BLAS_THREADS, "1"))
            stack.callback(pool.shutdown, kill_workers=True)
            with _interrupts_held_back():
                jobs = [
                    pool.submit(_map_batch, work, items[start : start + batch])
                    for start in range(0, len(items), batch)
                ]
            results = (result for job in jobs for result in job.result())
        else:
            threads = ThreadPoolExecutor(workers)
            stack.callback(threads.shutdown, cancel_futures=True)  # only running items finish
            results = threads.map(work, items)
        pause = 0.2 if is_watched() else 5
        return list(Bar(results, total=len(items), unit=unit, delay=1, mininterval=pause))


def process_pool(workers: int, environment: Mapping[str, str]) -> Any:
    """Return a loky pool whose workers leave Ctrl-C to this process, and end when it ends."""
    from loky import ProcessPoolExecutor

    return ProcessPoolExecutor(
        workers, env=dict(environment), initializer=_follow_parent, initargs=(os.getpid(),)
    )


def _map_batch(work: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
    return [work(item) for item in items]


def _follow_parent(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_WATCH_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _interrupts_held_back() -> Iterator[None]:
    """Workers that start meanwhile inherit the mask, so Ctrl-C cannot break into their imports."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    resource_tracker.ensure_running()  # its start would lift the mask
    # Another thread may still take the signal, and the handler would cut a worker's start short.
    held: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    handler = signal.getsignal(signal.SIGINT) if is_main else None
    if handler:
        signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
        if handler:
            signal.signal(signal.SIGINT, handler)
        if held:
            signal.raise_signal(signal.SIGINT)
