"""GPLVM-closed form: an RBF and a linear kernel, trained by Adam and then by BFGS."""

from collections.abc import Callable

import gpflow
import numpy as np

from whichway.base.column import Array
from whichway.methods.gplvm.protocols.checkpoint import Checkpoint
from whichway.methods.gplvm.protocols.models import ClosedFormGPLVM
from whichway.methods.gplvm.protocols.optimise import Adam, bfgs
from whichway.methods.gplvm.protocols.settings import ClosedFormSettings
from whichway.methods.gplvm.protocols.trainer import Trainer
from whichway.methods.terms import Fit

_PURE_NOISE = -0.5 * np.log(2 * np.pi * np.e)  # nats a row, of a standardised column under N(0, 1)
ROUNDING = 1e-3  # nats a row: a bound with more rounding error than this is not believed


class ClosedFormTrainer(Trainer[ClosedFormSettings]):
    model_class = ClosedFormGPLVM
    stationary_kernels = (gpflow.kernels.SquaredExponential,)

    @staticmethod
    def most_steps(settings: ClosedFormSettings) -> int:
        return settings.adam_steps + settings.bfgs_steps

    def train(
        self,
        settings: ClosedFormSettings,
        rng: np.random.Generator,
        tick: Callable[[], None],
        saved: Checkpoint,
    ) -> Fit:
        def bound(position: Array) -> tuple[float, Array]:
            tick()
            return self.bound(position)

        rows = len(self.model.data)
        enough = _PURE_NOISE * rows if settings.leave_adam_early else np.inf
        adam = Adam(**saved.load() or {"position": self.position()})
        while True:
            value, gradient = bound(adam.position)
            if adam.steps == settings.adam_steps or value > enough:
                break
            adam = adam.stepped(gradient, settings.learning_rate)
            if saved.due:
                saved.save(adam._asdict())
        saved.save(adam._asdict())
        position, value, converged = bfgs(
            bound, adam.position, value, settings.bfgs_steps, ROUNDING * rows, saved.part("bfgs")
        )
        return Fit(value, converged=converged, arrays=self.fitted(position))
