"""One job: a stage of one method, or all its stages, on every n-th pair or table of a data set."""

import logging
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from itertools import product
from typing import Any

from whichway.methods.contract import BACKWARD, FORWARD, MARGINALS, Component
from whichway.methods.terms import Device
from whichway.replication.datasets.archive import Entry, read_archive
from whichway.replication.study.process import FittingProcess
from whichway.replication.study.recipe import Recipe
from whichway.replication.study.worker import ON_THE_CPU, WorkerStoppedError
from whichway.run.store import Record, Store

log = logging.getLogger(__name__)

STORES = "results/fits"
ALL_STAGES = "all"


@dataclass(frozen=True, kw_only=True)
class Shard:
    recipe: Recipe
    stage: str
    archive: str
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
    def components(self) -> Mapping[str, Component]:
        return self.recipe.method.components

    def stages(self) -> list["Shard"]:
        if self.stage != ALL_STAGES:
            return [self]
        return [replace(self, stage=stage) for stage in self.recipe.method.stages]

    def store(self, method: Component) -> Store:
        return Store.of(STORES, method, self.recipe.seed)

    def is_pending(self, method: Component, entry: Entry) -> bool:
        store = self.store(method)
        if entry.problem or store.is_settled(entry.digest, self.stage, self.time_limit):
            return False
        if self.stage in (FORWARD, BACKWARD) and MARGINALS in method.stages:
            marginals = store.load(entry.digest, MARGINALS)
            return marginals is not None and marginals.status == "ok"
        return True


def fit_shards(*shards: Shard) -> dict[str, Any]:
    """Store a record for each pair that lacks one, and return a summary of the job.

    Several shards are those of a shared job: one data set's, with a method each.
    """
    started, fitted = time.monotonic(), set[str]()
    first = shards[0]
    with closing(FittingProcess(first.recipe, first.device, first.time_limit)) as process:
        for shard in shards:
            process.turn_to(shard.recipe, shard.time_limit)
            for part, (name, method) in product(shard.stages(), shard.components.items()):
                if part.stage in method.stages:
                    fitted.update(entry.name for entry in _fit_component(part, name, process))
    pairs = dict.fromkeys(entry.name for shard in shards for entry in shard.entries)
    return {
        "pairs": list(pairs),
        "fitted": [name for name in pairs if name in fitted],
        "seconds": round(time.monotonic() - started, 2),
        "peak_memory_mb": process.peak_memory_mb,
    }


def _fit_component(shard: Shard, name: str, process: FittingProcess) -> list[Entry]:
    method = shard.components[name]
    pending = [entry for entry in shard.entries if shard.is_pending(method, entry)]
    log.info("%s: %d of %d are to be fitted", name, len(pending), len(shard.entries))
    started, store = time.monotonic(), shard.store(method)
    for start in range(0, len(pending), shard.batch):
        batch = pending[start : start + shard.batch]
        if len(batch) > 1:
            process.fit(shard.stage, name, {entry.digest: entry.question for entry in batch}, store)
        # What a batch left undone is tried alone, so that a failure lands on its own pair.
        for entry in batch:
            if not shard.is_pending(method, entry):
                continue
            if failure := process.fit(shard.stage, name, {entry.digest: entry.question}, store):
                log.info("%s: %s", entry.name, failure.reason)
                if shard.device == "gpu":
                    failure = _confirmed_on_the_cpu(shard, name, entry, failure)
                store.save(entry.digest, shard.stage, failure)
        _log_progress(start + len(batch), len(pending), time.monotonic() - started)
    return pending


def _confirmed_on_the_cpu(shard: Shard, name: str, entry: Entry, on_gpu: Record) -> Record:
    """A faulty GPU may also crash, hang or give NaN. So only the CPU can blame a pair."""
    store = shard.store(shard.components[name])
    with closing(FittingProcess(shard.recipe, "cpu", shard.time_limit)) as process:
        if failure := process.fit(shard.stage, name, {entry.digest: entry.question}, store):
            return failure
    raise WorkerStoppedError(
        f"the GPU failed on pair {entry.name}, which the CPU has fitted: {on_gpu.reason}. "
        f"{ON_THE_CPU}"
    )


def _log_progress(done: int, total: int, seconds: float) -> None:
    left = timedelta(seconds=round(seconds / done * (total - done)))
    log.info("%d of %d done, about %s left", done, total, left)
