"""Brief tasks that share one job and one fitting process, so that cdt and torch load only once."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from whichway.methods.contract import SCORE, Scorer
from whichway.replication.study.shard import STORES
from whichway.replication.study.task import JOB, Task
from whichway.run.store import short_digest


@dataclass(frozen=True)
class SharedJob:
    """Baselines of one environment on one data set."""

    tasks: tuple[Task, ...]

    @property
    def names(self) -> tuple[str, str, str]:
        """Its folder, data set and variant. Each fit is still stored in its method's folder."""
        folder = "shared-" + short_digest(sorted(task.recipe.key for task in self.tasks))
        variant = short_digest(sorted((task.recipe.key, task.variant) for task in self.tasks))[:6]
        return folder, self.tasks[0].dataset, variant

    @property
    def output(self) -> str:
        names = dict(zip(("recipe", "dataset", "variant"), self.names, strict=True))
        return JOB.format(**names, stage=SCORE, device="cpu", number=1, of=1)

    def forget_if_fits_were_deleted(self) -> None:
        """Deleting a method's folder must refit it, though this job's output lies elsewhere."""
        if not all(Path(STORES, task.recipe.key).exists() for task in self.tasks):
            Path(self.output).unlink(missing_ok=True)


def shared_jobs(tasks: Iterable[Task], *, gpu_is_asked: bool) -> list[SharedJob]:
    groups: dict[tuple[str, str | None], list[Task]] = defaultdict(list)
    for task in tasks:
        method = task.recipe.method
        if _can_share(task) and not (method.gpu and gpu_is_asked):
            groups[task.dataset, method.extra].append(task)
    return [SharedJob(tuple(group)) for group in groups.values() if len(group) > 1]


def _can_share(task: Task) -> bool:
    """A researcher's file may change its process in any way, so it gets one of its own."""
    recipe = task.recipe
    if recipe.file or task.conda or recipe.subject != "pairs":
        return False
    return isinstance(recipe.method, Scorer) and task.is_brief
