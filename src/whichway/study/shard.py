"""One job: a stage of one method on every n-th pair of a data set.

The fitting runs in a process of its own (`worker`), since nothing else can stop compiled code at
a time limit or outlive its crash.
"""

import json
import logging
import os
import resource
import select
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import psutil

from whichway.datasets.archive import Entry, read_archive
from whichway.engines.contract import Device
from whichway.errors import InputError
from whichway.run.recipe import BACKWARD, FORWARD, MARGINALS, Recipe
from whichway.run.store import Record, Store

log = logging.getLogger(__name__)

# Our methods import and compile during their first pair, which the time limit should not punish.
_LOADING_SECONDS = 120
# These signals come from the method's own code. Any other comes from outside, and fails the job.
_CRASHES = (signal.SIGSEGV, signal.SIGFPE, signal.SIGABRT)
_THREADS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "PJRT_NPROC",
    "TF_NUM_INTRAOP_THREADS",
    "TF_NUM_INTEROP_THREADS",
)


class WorkerStoppedError(RuntimeError):
    """The fitting process ended for a reason that is no fault of the pair in hand."""


@dataclass(frozen=True, kw_only=True)
class Shard:
    recipe: Recipe
    stage: str
    archive: str
    folder: str  # of the recipe's store
    time_limit: float  # in seconds on the clock, for one pair in this stage
    number: int = 1
    of: int = 1
    first: int | None = None  # only this many of the data set's pairs are wanted
    device: Device = "cpu"
    batch: int = 1  # pairs handed to the method at once

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> "Shard":
        return cls(**{**plain, "recipe": Recipe(**plain["recipe"])})

    @cached_property
    def entries(self) -> list[Entry]:
        return read_archive(self.archive)[self.number - 1 : self.first : self.of]

    @property
    def store(self) -> Store:
        return Store(Path(self.folder))

    def is_pending(self, position: int) -> bool:
        entry = self.entries[position]
        if entry.pair is None or self.store.is_settled(entry.digest, self.stage, self.time_limit):
            return False
        if self.stage in (FORWARD, BACKWARD) and MARGINALS in self.recipe.stages:
            marginals = self.store.load(entry.digest, MARGINALS)
            return marginals is not None and marginals.status == "ok"
        return True


def fit_shard(shard: Shard) -> dict[str, Any]:
    """Store a record for each pair that lacks one, and return a summary of the job."""
    pending = [position for position in range(len(shard.entries)) if shard.is_pending(position)]
    log.info("%d of this shard's %d pairs are to be fitted", len(pending), len(shard.entries))
    started = time.monotonic()
    worker = _Worker(shard)
    try:
        for start in range(0, len(pending), shard.batch):
            batch = pending[start : start + shard.batch]
            if len(batch) > 1:
                worker.fit(batch)
            # What a batch left undone is tried alone, so that a failure lands on its own pair.
            for position in filter(shard.is_pending, batch):
                if failure := worker.fit([position]):
                    entry = shard.entries[position]
                    log.info("pair %s: %s", entry.name, failure.reason)
                    shard.store.save(entry.digest, shard.stage, failure)
            _log_progress(start + len(batch), len(pending), time.monotonic() - started)
    finally:
        worker.stop()
    return {
        "pairs": [entry.name for entry in shard.entries],
        "fitted": [shard.entries[position].name for position in pending],
        "seconds": round(time.monotonic() - started, 2),
        "peak_memory_mb": worker.peak_memory_mb,
    }


def _log_progress(done: int, total: int, seconds: float) -> None:
    left = timedelta(seconds=round(seconds / done * (total - done)))
    log.info("%d of %d pairs done, about %s left", done, total, left)


class _Worker:
    """The fitting process: started when it is first needed, and again after each loss."""

    def __init__(self, shard: Shard) -> None:
        self.peak_memory_mb = 0
        self._shard = shard
        self._process: subprocess.Popen[str] | None = None

    def fit(self, positions: list[int]) -> Record | None:
        """Have these pairs fitted and stored. Returns the record of a timeout or a crash."""
        limit = self._shard.time_limit
        seconds = limit * len(positions)
        if self._process is None:
            self._start()
            seconds += 0 if self._shard.recipe.file else _LOADING_SECONDS
        started = time.monotonic()
        replies = self._send(positions)
        if not select.select([replies], [], [], seconds)[0]:
            self.stop()
            reason = f"stopped at the time limit of {limit:g} s"
            return Record(status="timeout", reason=reason, seconds=limit)
        if self._receive(replies):
            return None
        code = self._exit_code()
        # Under `ulimit -v`, compiled code that is refused memory crashes in the same way.
        limited = resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY
        if -code not in _CRASHES or limited:
            raise _stopped(code)
        reason = f"crashed with {signal.Signals(-code).name}"
        return Record(status="failed", reason=reason, seconds=time.monotonic() - started)

    def stop(self) -> None:
        if self._process is not None:
            # Not by a process group of its own, which a kill of the whole job would miss.
            children = psutil.Process(self._process.pid).children(recursive=True)
            self._process.kill()  # whatever it has finished is stored already
            for child in children:
                with suppress(psutil.Error):
                    child.kill()
            self._exit_code()

    def _start(self) -> None:
        environment = {**os.environ, **dict.fromkeys(_THREADS, "1")}
        if self._shard.device == "cpu":
            environment["JAX_PLATFORMS"] = "cpu"  # or it would take memory on a GPU
        environment.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        self._process = subprocess.Popen(
            [sys.executable, "-u", "-P", "-m", "whichway.study.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            text=True,
        )
        if not self._receive(self._send(asdict(self._shard))):
            raise _stopped(self._exit_code())

    def _send(self, message: Any) -> IO[str]:
        assert self._process and self._process.stdin and self._process.stdout
        with suppress(BrokenPipeError):  # the missing reply tells more
            print(json.dumps(message), file=self._process.stdin, flush=True)
        return self._process.stdout

    def _receive(self, replies: IO[str]) -> bool:
        if not (line := replies.readline()):
            return False
        reply = json.loads(line)
        if "input_error" in reply:
            raise InputError(reply["input_error"])
        if "error" in reply:
            raise WorkerStoppedError(reply["error"])
        self.peak_memory_mb = max(self.peak_memory_mb, reply["peak_memory_mb"])
        return True

    def _exit_code(self) -> int:
        assert self._process is not None
        process, self._process = self._process, None
        with suppress(BrokenPipeError), process:
            pass  # closes the pipes and waits
        return process.wait()


def _stopped(code: int) -> WorkerStoppedError:
    how = f"was ended by {signal.Signals(-code).name}" if code < 0 else f"exited with status {code}"
    return WorkerStoppedError(f"the fitting process {how}; its finished pairs are kept")
