"""Fit in a process apart: only so can compiled code be stopped at a time limit, or crash safely."""

import json
import os
import resource
import signal
import time
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import asdict
from typing import Any

from loky import ProcessPoolExecutor
from loky.process_executor import TerminatedWorkerError

from whichway.methods.terms import Device
from whichway.replication.study.cards import claimed_card
from whichway.replication.study.recipe import Recipe
from whichway.replication.study.worker import WorkerStoppedError, fit_pairs, get_ready
from whichway.run.parallel import BLAS_THREADS, process_pool
from whichway.run.store import Record, Store

# Our methods import and compile in a stage's first pair, which the limit should not punish.
_LOADING_SECONDS = 120
# These signals come from the method's own code. Any other comes from outside, and fails the job.
_CRASHES = ("SIGSEGV", "SIGFPE", "SIGABRT")
_THREADS = (*BLAS_THREADS, "PJRT_NPROC", "TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS")


class FittingProcess:
    """Started when it is first needed, and again after each loss."""

    def __init__(self, recipe: Recipe, device: Device, time_limit: float) -> None:
        self.peak_memory_mb = 0
        self._device, self._is_own = device, bool(recipe.file)
        self._pool: ProcessPoolExecutor | None = None
        self._begun: set[tuple[str, str]] = set()
        self._claim = ExitStack()
        self.turn_to(recipe, time_limit)

    def turn_to(self, recipe: Recipe, time_limit: float) -> None:
        """Fit by this method from now on, in the same process and with what it has loaded."""
        self._job = json.dumps(asdict(recipe)), self._device
        is_loaded = recipe.file or recipe.subject == "tables"  # by `get_ready`
        self._limit, self._loading = time_limit, 0 if is_loaded else _LOADING_SECONDS

    def fit(
        self, stage: str, component: str, pairs: Mapping[str, Any], store: Store
    ) -> Record | None:
        """Have pairs or tables fitted and stored. Returns the record of a failure, if any."""
        pool = self._pool = self._pool or self._start()
        pool.submit(get_ready, *self._job).result()
        loading = 0 if (stage, component) in self._begun else self._loading
        self._begun.add((stage, component))
        worker, started = pool.submit(os.getpid).result(), time.monotonic()
        work = pool.submit(fit_pairs, *self._job, stage, component, pairs, store)
        try:
            failures, self.peak_memory_mb = work.result(self._limit * len(pairs) + loading)
        except TimeoutError:
            # Its children are ended first, and it must not start another meanwhile.
            os.kill(worker, signal.SIGSTOP)
            self.close()
            reason = f"stopped at the time limit of {self._limit:g} s"
            return Record(status="timeout", reason=reason, seconds=self._limit)
        except TerminatedWorkerError as error:
            self.close()
            return _crash(error, time.monotonic() - started)
        return next(iter(failures.values()), None)

    def close(self) -> None:
        """Whatever the process has finished is stored already."""
        if self._pool:
            self._pool.shutdown(kill_workers=True)
            self._pool = None
        self._begun.clear()
        self._claim.close()

    def _start(self) -> ProcessPoolExecutor:
        environment = {"XLA_PYTHON_CLIENT_PREALLOCATE": "false", **os.environ}
        environment |= dict.fromkeys(_THREADS, "1")
        # loky would take importing torch for a leak, and start a new process for every pair.
        environment["LOKY_MAX_MEMORY_LEAK_SIZE"] = "1e15"
        if self._device == "cpu":
            # Or JAX, TensorFlow and torch would take memory on a GPU that another job has claimed.
            # A researcher's file may import cdt, which crashes unless this is a Python literal.
            nothing = "[]" if self._is_own else ""
            environment |= {"JAX_PLATFORMS": "cpu", "CUDA_VISIBLE_DEVICES": nothing}
        elif card := self._claim.enter_context(claimed_card()):
            # Not by its number: CUDA counts from the fastest card, and nvidia-smi along the bus.
            environment["CUDA_VISIBLE_DEVICES"] = card.uuid
        return process_pool(1, environment)


def _crash(error: TerminatedWorkerError, seconds: float) -> Record:
    # loky gives the signal or the exit status only in its message, as {SIGSEGV(-11)} or {EXIT(3)}.
    cause = str(error).partition("{")[2].partition("(")[0] or "an unknown cause"
    # Under `ulimit -v`, compiled code that is refused memory crashes in the same way.
    limited = resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY
    if cause not in _CRASHES or limited:
        how = "exited" if cause == "EXIT" else f"was ended by {cause}"
        raise WorkerStoppedError(f"the fitting process {how}; its finished pairs are kept")
    return Record(status="failed", reason=f"crashed with {cause}", seconds=seconds)
