"""Which of a study's tasks go to a GPU, and a sentence that says why the others do not."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import distributions

from whichway.methods.terms import Device
from whichway.replication.study.cards import installed_cards, visible_cards, why_not_the_gpu
from whichway.replication.study.task import GPU_BATCH, SLOW_SECONDS, Task

# Each of a task's GPU jobs first compiles some tens of programs. This is an estimate of the CPU
# time from which that is repaid: no card has been timed.
_WORTH_COMPILING_SECONDS = 600
_OLDEST_FOR_TORCH = 7.0  # on an older card it finds CUDA available, but has no code to run


@dataclass(frozen=True)
class Devices:
    setting: str  # the config's `device`
    in_conda: bool = False

    def of(self, task: Task) -> Device:
        return "gpu" if task.recipe.method.gpu and not self._why_not(task) else "cpu"

    def describe(self, tasks: Iterable[Task], *, offered: bool = False) -> str:
        """Say which fits go where. `offered` is whether the run was given a GPU as a resource."""
        able = [task for task in tasks if task.recipe.method.gpu]
        if not able:
            return "Device: the CPU. None of these methods can use a GPU."
        if self.setting == "gpu":
            return f"Device: a GPU for {_names(able)}, as the config asks."
        lines = self._choices(able)
        if offered and any(self.of(task) == "cpu" for task in able):
            methods = ", ".join(dict.fromkeys(task.name for task in able))
            lines.append(f"`--config device=gpu` sends all the fits of {methods} to a GPU.")
        return "\n".join(lines)

    def _choices(self, able: Iterable[Task]) -> list[str]:
        if not installed_cards():
            return ["Device: the CPU. No NVIDIA GPU was found here."]
        gpu = f"GPU ({(visible_cards() or installed_cards())[0].name})"
        if why := self._why_never:
            return [f"Device: the CPU. The {gpu} is not used: {why}."]
        by_reason: dict[str, list[Task]] = defaultdict(list)
        for task in able:
            by_reason[self._why_not(task)].append(task)
        used = by_reason.pop("", None)
        opening = f"the {gpu} for {_names(used)}, and the CPU for the rest" if used else "the CPU"
        lines = [f"Device: {opening}."]
        for why, unused in by_reason.items():
            lines.append(f"The {gpu} is not used for {_names(unused)}: {why}.")
        return lines

    def _why_not(self, task: Task) -> str:
        if self.setting == "gpu":  # on a cluster, only the jobs can tell
            return ""
        return self._why_never or _why_no_faster(task)

    @cached_property
    def _why_never(self) -> str:
        if self.setting == "cpu":
            return "the config's device is cpu"
        return "the conda environments have no CUDA" if self.in_conda else why_not_the_gpu()


def _why_no_faster(task: Task) -> str:
    card, library = visible_cards()[0], task.recipe.method.gpu_library
    if library == "torch":  # CGNN works in float32
        if card.capability < _OLDEST_FOR_TORCH or not _torch_has_cuda():
            return "this build of torch has no code for it"
    elif not card.has_fast_float64:
        return "these fits are in float64, at which this card is slow"
    if library != "jax":
        return "" if task.seconds >= SLOW_SECONDS else "each fit is too small to keep it busy"
    if not task.is_batched("gpu"):
        return "these fits take one pair at a time, which leaves it idle"
    if task.pairs < GPU_BATCH or task.pairs * task.seconds < _WORTH_COMPILING_SECONDS:
        return "there is too little work to repay compiling for it"
    return ""


def _torch_has_cuda() -> bool:
    needs = (need for torch in distributions(name="torch") for need in torch.requires or ())
    return any(need.startswith("nvidia-") for need in needs)


def _names(tasks: Iterable[Task]) -> str:
    """As "gplvm (an, ls), mcm1 (an)"."""
    datasets: dict[str, dict[str, None]] = defaultdict(dict)
    for task in tasks:
        datasets[task.name][task.dataset] = None
    return ", ".join(f"{method} ({', '.join(names)})" for method, names in datasets.items())
