"""GPLVM-stochastic: four kernels, trained by Adam on batches of rows and draws of w."""

import math
from collections.abc import Callable
from dataclasses import asdict

import gpflow
import numpy as np
import tensorflow as tf

from whichway.methods.gplvm.protocols.checkpoint import Checkpoint
from whichway.methods.gplvm.protocols.models import StochasticGPLVM
from whichway.methods.gplvm.protocols.optimise import Adam, Plateau
from whichway.methods.gplvm.protocols.settings import AuthorsSettings, StochasticSettings
from whichway.methods.gplvm.protocols.trainer import Trainer
from whichway.methods.terms import Device, Fit


class StochasticTrainer(Trainer[StochasticSettings]):
    model_class = StochasticGPLVM
    stationary_kernels = (
        gpflow.kernels.SquaredExponential,
        gpflow.kernels.Matern32,
        gpflow.kernels.RationalQuadratic,
    )
    elbo_arguments = (tf.TensorSpec([None], tf.int64), tf.TensorSpec([None, None], tf.float64))

    def __init__(
        self, inputs: int, inducing_points: int, jitter: float, floor: float, device: Device
    ) -> None:
        super().__init__(inputs, inducing_points, jitter, floor, device)
        self._parts = self.trace(
            lambda batch, draws: [
                self.model.log_likelihoods(batch, draws),
                self.model.divergence(),
            ],
            *self.elbo_arguments,
        )

    @staticmethod
    def most_steps(settings: StochasticSettings) -> int:
        return settings.max_steps

    def train(
        self,
        settings: StochasticSettings,
        rng: np.random.Generator,
        tick: Callable[[], None],
        saved: Checkpoint,
    ) -> Fit:
        rate, stops_at_plateau = settings.learning_rate, True
        if isinstance(settings, AuthorsSettings):
            rate, stops_at_plateau = rng.choice([rate, settings.other_learning_rate]), False
        adam = Adam(self.position())
        plateau = Plateau(settings.plateau_window, settings.plateau_patience)
        state = saved.load()
        if state:
            rng.bit_generator.state = state.pop("rng")
            plateau = Plateau(**state.pop("plateau"))
            adam = Adam(**state)

        rows = self._rows()
        batches: list[np.ndarray] = []  # what is left of a shuffled pass through the rows
        while True:
            tick()
            if not batches:
                if saved.due:
                    others = {"rng": rng.bit_generator.state, "plateau": asdict(plateau)}
                    saved.save(adam._asdict() | others)
                count = math.ceil(rows / settings.batch_size)
                batches = np.array_split(rng.permutation(rows), count)
            batch = batches.pop(0)
            draws = rng.standard_normal((settings.samples, len(batch)))
            value, gradient = self.bound(adam.position, batch, draws)
            if adam.steps:
                plateau.add(value)
            if (stops_at_plateau and plateau.reached) or adam.steps == settings.max_steps:
                break
            adam = adam.stepped(gradient, rate)
        arrays = self.fitted(adam.position)
        value, error = self.final_bound(settings, rng)
        return Fit(value, error, converged=plateau.reached, arrays=arrays)

    def final_bound(
        self, settings: StochasticSettings, rng: np.random.Generator
    ) -> tuple[float, float]:
        """The bound over all rows, from fresh draws, and its Monte Carlo standard error."""
        rows, samples = self._rows(), settings.final_samples
        at_once = max(1, settings.batch_size * settings.samples // samples)  # as a step's memory
        total = variance = 0.0
        for batch in np.array_split(np.arange(rows), math.ceil(rows / at_once)):
            values, divergence = self._parts(batch, rng.standard_normal((samples, len(batch))))
            total += values.mean(axis=0).sum()
            variance += values.var(axis=0, ddof=1).sum() / samples
        return float(total - divergence), math.sqrt(variance)

    def _rows(self) -> int:
        return len(self.model.rows.effect.numpy())
