"""Fit each term from many random starts, and keep its best."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

import numpy as np
from threadpoolctl import threadpool_limits

from whichway.base.column import Array
from whichway.base.errors import FitError
from whichway.base.notes import Note
from whichway.methods.gplvm.protocols.checkpoint import Checkpoint
from whichway.methods.gplvm.protocols.optimise import Breakdown
from whichway.methods.gplvm.protocols.progress import Progress
from whichway.methods.gplvm.protocols.settings import SharedSettings
from whichway.methods.gplvm.protocols.starts import draw_start, restart_generator
from whichway.methods.gplvm.protocols.trainer import Trainer
from whichway.methods.runtime.process_state import require_no_fork
from whichway.methods.terms import Device, Fit, Run, Term

_ONE_AT_A_TIME = threading.Lock()  # a trainer's variables are shared by all who use it


def fit_terms(
    kind: type[Trainer],
    terms: Sequence[Term],
    settings: SharedSettings,
    run: Run,
    what: str,
) -> list[Fit]:
    """The best restart of each term. `what` names them in messages."""
    with alone_in_tensorflow():
        owns = [settings.for_term(len(t.target.values), t.cause is not None) for t in terms]
        trainers = [
            get_trainer(kind, term.cause is not None, own, run.device)
            for term, own in zip(terms, owns, strict=True)
        ]
        progress = Progress(what, len(terms) * settings.restarts, kind.most_steps(owns[0]))
        return [
            _best_restart(trainer, term, own, run, progress)
            for trainer, term, own in zip(trainers, terms, owns, strict=True)
        ]


@contextmanager
def alone_in_tensorflow() -> Iterator[None]:
    require_no_fork("TensorFlow")
    with _ONE_AT_A_TIME, threadpool_limits(1):
        yield


def get_trainer(
    kind: type[Trainer], conditional: bool, settings: SharedSettings, device: Device = "cpu"
) -> Trainer:
    inputs = 2 if conditional else 1
    return traced_trainer(
        kind, inputs, settings.inducing_points, settings.jitter, settings.noise_floor, device
    )


@cache
def traced_trainer(
    kind: type[Trainer], inputs: int, points: int, jitter: float, floor: float, device: Device
) -> Trainer:
    return kind(inputs, points, jitter, floor, device)


def _best_restart(
    trainer: Trainer, term: Term, settings: SharedSettings, run: Run, progress: Progress
) -> Fit:
    effect = term.target.standardised
    cause = term.cause.standardised if term.cause else None
    fits: dict[int, Fit] = {}
    failures: dict[str, list[str]] = {}  # the restarts that failed for each reason
    checkpoint = _checkpoint(effect, cause, settings, run)
    for restart in range(settings.restarts):
        saved = checkpoint.part(str(restart + 1))
        outcome = saved.part("end").load()
        if outcome:
            progress.skip_restart()
        else:
            rng = restart_generator(run.seed, restart)
            start = draw_start(effect, cause, settings, rng)
            trainer.load(effect, cause, start, settings.kernel_variance)
            try:
                fit = trainer.train(settings, rng, progress.tick, saved)
                outcome = {"fit": [fit.value, fit.error, fit.converged], **fit.arrays}
            except Breakdown as error:
                outcome = {"failure": str(error)}
            saved.part("end").save(outcome)
            progress.end_restart()
        if "failure" in outcome:
            failures.setdefault(outcome["failure"], []).append(str(restart + 1))
        else:
            value, spread, converged = outcome.pop("fit")
            fits[restart] = Fit(value, spread, converged, arrays=outcome)
    if not fits:
        raise FitError(
            f"every restart failed ({settings.restarts} tried): {' or '.join(failures)}; "
            "raise the setting 'jitter' or lower 'learning_rate'"
        )
    bounds = np.array([fits[i].value if i in fits else np.nan for i in range(settings.restarts)])
    notes = []
    for reason, numbers in failures.items():
        text = f"Skipped restart {', '.join(numbers)} of {settings.restarts}: {reason}."
        notes.append(Note("skipped restart", text))
    best = fits[int(np.nanargmax(bounds))]
    return replace(best, notes=tuple(notes), arrays={**best.arrays, "restart_bounds": bounds})


def _checkpoint(
    effect: Array, cause: Array | None, settings: SharedSettings, run: Run
) -> Checkpoint:
    """Named for all that decides the fit, so that no other fit can go on from it."""
    digest = hashlib.sha256(repr((settings, run.seed, len(effect))).encode())
    digest.update(effect.tobytes() + (b"" if cause is None else cause.tobytes()))
    return Checkpoint(run.checkpoints and run.checkpoints / digest.hexdigest()[:16])
