"""One method on one data set: how it is cut into jobs, and what each job asks of a scheduler."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any

from whichway.methods.contract import MARGINALS, SCORE
from whichway.methods.terms import Device
from whichway.replication.study.recipe import Recipe
from whichway.replication.study.shard import ALL_STAGES, STORES, Shard
from whichway.run.store import short_digest

ARCHIVE = "results/data/{dataset}.npz"
JOB = STORES + "/{recipe}/jobs/{dataset}/{variant}/{stage}.{device}.{number}of{of}.json"

GPU_BATCH = 100  # fewer pairs than this leave a GPU mostly idle
SLOW_SECONDS = 60  # a slower pair is never batched: too much would be lost with a killed job
_BRIEF_SECONDS = 30  # less work is one job, since each job spends seconds on imports
_START_MINUTES = 10  # imports and compilation on a busy node, with a slow file system
_GPU_START_MINUTES, _GPU_HOST_MB = 20, 4000  # further estimates, for CUDA's libraries and compiler
_MARGIN = 3  # for slower processors, and for pairs that are harder than most


@dataclass(frozen=True, kw_only=True)
class Task:
    name: str  # of the method in the study; a variant's is not that of its recipe
    dataset: str
    recipe: Recipe
    first: int | None  # only this many of the data set's pairs are wanted
    time_limit: float
    pairs: int  # this and the rest are estimates, which change no result
    seconds: float  # for one pair, all stages together
    job_seconds: float
    memory_mb: int
    conda: str | None  # the user's own environment file

    def shared_with(self, other: "Task") -> "Task":
        """The task of two studies that have the same jobs: it asks for enough for both."""
        return replace(
            self,
            seconds=max(self.seconds, other.seconds),
            memory_mb=max(self.memory_mb, other.memory_mb),
            conda=other.conda or self.conda,
        )

    @property
    def label(self) -> str:
        return self.recipe.method.label if self.name == self.recipe.name else self.name

    @property
    def variant(self) -> str:
        """Tells apart the jobs of studies that share a recipe but not their limits."""
        return short_digest([self.first, float(self.time_limit)])[:6]

    @property
    def is_brief(self) -> bool:
        return self.pairs * self.seconds <= min(_BRIEF_SECONDS, self.job_seconds)

    def jobs(self, device: Device) -> list[str]:
        """The outputs that stand for the finished task."""
        method, count = self.recipe.method, self.shards(device if self.recipe.method.gpu else "cpu")
        on_gpu = {stage for each in method.components.values() if each.gpu for stage in each.stages}
        if self.is_brief and len(method.stages) > 1 and not (on_gpu and device == "gpu"):
            return [self.job(ALL_STAGES, "cpu", 1, 1)]
        return [
            self.job(stage, device if stage in on_gpu else "cpu", number, count)
            for stage in method.stages
            if stage != MARGINALS
            for number in range(1, count + 1)
        ]

    def job(self, stage: str, device: str, number: int, of: int) -> str:
        names = {"recipe": self.recipe.key, "dataset": self.dataset, "variant": self.variant}
        return JOB.format(**names, stage=stage, device=device, number=number, of=of)

    def shards(self, device: Device) -> int:
        count = math.ceil(self.pairs * self._stage_seconds / self.job_seconds)
        most = self.pairs // GPU_BATCH if self.is_batched(device) else self.pairs
        return max(1, min(count, most))

    def shard(self, stage: str, device: Device, number: int, of: int) -> dict[str, Any]:
        """A `Shard` in plain values."""
        shard = Shard(
            recipe=self.recipe,
            stage=stage,
            archive=ARCHIVE.format(dataset=self.dataset),
            time_limit=self.time_limit,
            number=number,
            of=of,
            first=self.first,
            device=device,
            batch=2 * GPU_BATCH if self.is_batched(device) else 1,
        )
        return asdict(shard)

    def host_memory_mb(self, device: Device) -> int:
        return self.memory_mb + (_GPU_HOST_MB if device == "gpu" else 0)

    def minutes(self, of: int, device: Device) -> int:
        """The run time to ask for. It lets one pair reach its time limit, so a job can advance."""
        usual = _MARGIN * math.ceil(self.pairs / of) * self._stage_seconds
        start = _START_MINUTES + (_GPU_START_MINUTES if device == "gpu" else 0)
        return start + math.ceil(max(usual, self.time_limit) / 60)

    @property
    def _stage_seconds(self) -> float:
        return self.seconds / len(self.recipe.method.lead.stages)

    def is_batched(self, device: Device) -> bool:
        method = self.recipe.method
        batches = method.gpu_library == "jax" and SCORE not in method.lead.stages
        return device == "gpu" and batches and self.seconds < SLOW_SECONDS
