"""What every engine is handed, and what it hands back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np

from whichway.base.column import Column
from whichway.base.notes import Note

Device = Literal["cpu", "gpu"]
Library = Literal["jax", "tensorflow", "torch"]  # those that can use a GPU


@dataclass(frozen=True)
class Run:
    """What a fit may depend on besides its data and its settings."""

    seed: int = 0
    device: Device = "cpu"
    checkpoints: Path | None = None  # a folder for a long fit's work in progress; changes no result
    threads: int = 1  # how many terms may be fitted at once; changes no result


@dataclass(frozen=True, eq=False)
class Fit:
    """The evidence of one term."""

    value: float  # in nats; higher is better
    error: float = 0.0  # its Monte Carlo standard error
    converged: bool = True
    notes: tuple[Note, ...] = ()
    arrays: Mapping[str, np.ndarray] = field(default_factory=dict)  # for warm starts and pictures


@dataclass(frozen=True, eq=False)
class Term:
    """A target column and its parents: the supposed cause, if any, and the covariates."""

    target: Column
    cause: Column | None = None
    given: tuple[Column, ...] = ()
    marginal: Fit | None = None  # of the same term without its cause, if the method fits that
    group: Column | None = None  # the target has a level of its own in each group

    @property
    def parents(self) -> tuple[Column, ...]:
        return (self.cause, *self.given) if self.cause else self.given
