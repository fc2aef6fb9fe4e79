"""What both protocols share: a GPflow model, traced once and then loaded with each restart.

TensorFlow never frees all of a traced graph, so a model built for each fit would leak.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Generic, TypeVar

import gpflow
import numpy as np
import tensorflow as tf
from gpflow.optimizers import Scipy

from whichway.base.column import Array
from whichway.base.errors import FitError, InputError
from whichway.methods.gplvm.protocols.checkpoint import Checkpoint
from whichway.methods.gplvm.protocols.optimise import Breakdown
from whichway.methods.gplvm.protocols.settings import SharedSettings
from whichway.methods.gplvm.protocols.starts import Start
from whichway.methods.terms import Device, Fit

S = TypeVar("S", bound=SharedSettings)


def placed_on(device: Device) -> AbstractContextManager[None]:
    # Asked for a GPU that it lacks, TensorFlow would use the CPU without a word.
    if device == "gpu" and not tf.config.list_physical_devices("GPU"):
        raise InputError("TensorFlow cannot use the GPU; check its driver")
    return tf.device(f"/{device.upper()}:0")


class Trainer(ABC, Generic[S]):
    """Fits marginals (`inputs` = 1) or conditionals (2), one restart at a time."""

    model_class: type
    stationary_kernels: tuple[type, ...]  # summed, with a linear kernel
    elbo_arguments: tuple[tf.TensorSpec, ...] = ()

    def __init__(
        self, inputs: int, inducing_points: int, jitter: float, floor: float, device: Device
    ) -> None:
        self._device = device
        self._config = gpflow.config.Config(
            float=np.float64,
            jitter=jitter,
            positive_bijector="softplus",
            positive_minimum=0.0,
            likelihood_positive_minimum=floor,
        )
        with self._configured(), placed_on(self._device):
            # These values only give the shapes: `load` replaces them all.
            row, points = np.ones(1), np.zeros((inducing_points, inputs))
            parts = [kind(lengthscales=np.ones(inputs)) for kind in self.stationary_kernels]
            kernel = gpflow.kernels.Sum([*parts, gpflow.kernels.Linear()])
            cause = row if inputs == 2 else None
            self.model = self.model_class(row, cause, row, row, points, kernel, floor + 1)
        self._variables = self.model.trainable_variables
        self._defaults = [variable.numpy() for variable in self._variables]
        position = tf.TensorSpec([None], tf.float64)
        self._bound = self.trace(self._bound_and_gradient, position, *self.elbo_arguments)

    @abstractmethod
    def train(
        self, settings: S, rng: np.random.Generator, tick: Callable[[], None], saved: Checkpoint
    ) -> Fit:
        """Fit the loaded restart, from `saved` on. Calls `tick` each step. May raise Breakdown."""

    @staticmethod
    @abstractmethod
    def most_steps(settings: S) -> int:
        """The steps of a restart that never stops early."""

    def load(
        self, effect: Array, cause: Array | None, start: Start, kernel_variances: float | Array
    ) -> None:
        """Replace the data and every parameter: nothing of the last fit remains."""
        for variable, default in zip(self._variables, self._defaults, strict=True):
            variable.assign(default)
        self.model.rows.assign(effect, cause, start.mean, start.variance)
        self.model.inducing_variable.Z.assign(start.inducing_points)
        self.model.likelihood.variance.assign(start.noise_variance)
        kernels = self.model.kernel.kernels
        variances = np.broadcast_to(kernel_variances, len(kernels))
        for kernel, variance in zip(kernels, variances, strict=True):
            kernel.variance.assign(variance)
        for kernel, scales in zip(kernels[:-1], start.length_scales, strict=False):
            kernel.lengthscales.assign(scales)

    def position(self) -> Array:
        """The model's unconstrained parameters, as one vector."""
        return Scipy.pack_tensors(self._variables).numpy()

    def bound(self, position: Array, *arguments: np.ndarray) -> tuple[float, Array]:
        """Move the model to `position`, and give its bound and gradient there."""
        value, gradient = self._bound(position, *arguments)
        return float(value), gradient

    def fitted(self, position: Array) -> dict[str, np.ndarray]:
        """Move the model to `position`, and give its parameters in their natural units."""
        self._move(position)
        *stationary, _ = kernels = self.model.kernel.kernels
        return {
            "noise_variance": np.asarray(self.model.likelihood.variance.numpy()),
            "kernel_variances": np.array([kernel.variance.numpy() for kernel in kernels]),
            "length_scales": np.array([kernel.lengthscales.numpy() for kernel in stationary]),
            "inducing_points": self.model.inducing_variable.Z.numpy(),
            "latent_mean": self.model.rows.mean.numpy()[:, 0],
            "latent_variance": self.model.rows.variance.numpy()[:, 0],
        }

    def trace(self, function: Callable[..., Any], *specs: tf.TensorSpec) -> Callable[..., Any]:
        """`function` as a graph, from arrays to a list of finite arrays."""
        with self._configured(), placed_on(self._device):
            graph = tf.function(function, autograph=False).get_concrete_function(*specs)

        def run(*arguments: np.ndarray) -> list[Array]:
            try:
                with placed_on(self._device):
                    results = [each.numpy() for each in graph(*map(tf.constant, arguments))]
            except tf.errors.ResourceExhaustedError as error:
                raise FitError("out of memory: lower 'max_rows' or 'inducing_points'") from error
            # TensorFlow reports a failed factorisation by filling the factor with NaN.
            if not all(np.isfinite(each).all() for each in results):
                raise Breakdown("a Cholesky factorisation failed or the bound overflowed")
            return results

        return run

    def _configured(self) -> AbstractContextManager[None]:
        # GPflow reads its config when a parameter is built or a graph traced, and never later.
        return gpflow.config.as_context(self._config)

    def _move(self, position: Array) -> None:
        Scipy.assign_tensors(self._variables, Scipy.unpack_tensors(self._variables, position))

    def _bound_and_gradient(self, position: tf.Tensor, *arguments: tf.Tensor) -> list[tf.Tensor]:
        self._move(position)
        with tf.GradientTape() as tape:
            value = self.model.elbo(*arguments)
        return [value, Scipy.pack_tensors(tape.gradient(value, self._variables))]
