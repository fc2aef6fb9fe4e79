"""One term of the GPLVM as a GPflow model: effect = f(cause, w) + noise, with w ~ N(0, 1).

A marginal has no cause. Inducing points have shape (M, 2) with the cause's column first, or
(M, 1) in a marginal. Whatever has a value for each row is a variable of open length, so that
one traced graph serves data of any size.
"""

import gpflow
import numpy as np
import tensorflow as tf
from gpflow.utilities import positive

from whichway.base.column import Array

# Far below the rounding error of any squared length scale, yet its logarithm is finite.
_OBSERVED_VARIANCE = 2.0**-200


class Rows(gpflow.Module):
    """The data, and q(w) = N(mean, variance) for each row."""

    def __init__(self, effect: Array, cause: Array | None, mean: Array, variance: Array) -> None:
        super().__init__()
        observed = _observed(effect, cause)
        self.effect = tf.Variable(_column(effect), shape=[None, 1], trainable=False)
        self.cause = tf.Variable(observed, shape=[None, observed.shape[1]], trainable=False)
        self.mean = gpflow.Parameter(_column(mean), shape=[None, 1])
        self.variance = gpflow.Parameter(_column(variance), shape=[None, 1], transform=positive())

    def assign(self, effect: Array, cause: Array | None, mean: Array, variance: Array) -> None:
        self.effect.assign(_column(effect))
        self.cause.assign(_observed(effect, cause))
        self.mean.assign(_column(mean))
        self.variance.assign(_column(variance))

    def divergence(self) -> tf.Tensor:
        """KL[q(w) ‖ p(w)]."""
        return 0.5 * tf.reduce_sum(self.mean**2 + self.variance - 1 - tf.math.log(self.variance))


class ClosedFormGPLVM(gpflow.models.BayesianGPLVM):
    """The bound of Titsias and Lawrence (2010), with q(u) collapsed.

    `elbo` is GPflow's own, which knows only latent inputs. So the cause enters as a latent
    input whose prior and posterior are the same point mass: it adds nothing to the divergence,
    and the kernel's expectations over it are the kernel's values.
    """

    def __init__(
        self,
        effect: Array,
        cause: Array | None,
        mean: Array,
        variance: Array,
        inducing_points: Array,
        kernel: gpflow.kernels.Kernel,
        noise_variance: float,
    ) -> None:
        # BayesianGPLVM's constructor would make every input trainable, and fix their number.
        likelihood = gpflow.likelihoods.Gaussian(noise_variance)
        gpflow.models.GPModel.__init__(self, kernel, likelihood, num_latent_gps=1)
        self.inducing_variable = gpflow.inducing_variables.InducingPoints(inducing_points)
        self.rows = Rows(effect, cause, mean, variance)

    @property
    def data(self) -> tf.Tensor:
        return self.rows.effect.read_value()

    @property
    def X_data_mean(self) -> tf.Tensor:
        return tf.concat([self.rows.cause, self.rows.mean], axis=1)

    @property
    def X_data_var(self) -> tf.Tensor:
        return tf.concat([self._point_mass(), self.rows.variance], axis=1)

    @property
    def X_prior_mean(self) -> tf.Tensor:
        return tf.concat([self.rows.cause, tf.zeros_like(self.data)], axis=1)

    @property
    def X_prior_var(self) -> tf.Tensor:
        return tf.concat([self._point_mass(), tf.ones_like(self.data)], axis=1)

    def _point_mass(self) -> tf.Tensor:
        return _OBSERVED_VARIANCE * tf.ones_like(self.rows.cause)


class StochasticGPLVM(gpflow.models.SVGP):
    """The doubly stochastic bound (Lalchand et al., 2022), with a whitened, explicit q(u):

    L = Σₙ E[log p(yₙ | f(xₙ, wₙ))] − KL[q(w) ‖ p(w)] − KL[q(u) ‖ p(u)]

    The sum is estimated from a batch of B rows, and the expectation over w from S draws, so any
    kernel will do. `batch` (B,) holds row numbers and `draws` (S, B) standard normal numbers.
    """

    def __init__(
        self,
        effect: Array,
        cause: Array | None,
        mean: Array,
        variance: Array,
        inducing_points: Array,
        kernel: gpflow.kernels.Kernel,
        noise_variance: float,
    ) -> None:
        super().__init__(kernel, gpflow.likelihoods.Gaussian(noise_variance), inducing_points)
        self.rows = Rows(effect, cause, mean, variance)

    def elbo(self, batch: tf.Tensor, draws: tf.Tensor) -> tf.Tensor:
        """An unbiased estimate of L."""
        rows = tf.cast(tf.shape(self.rows.effect)[0], tf.float64)
        return rows * tf.reduce_mean(self.log_likelihoods(batch, draws)) - self.divergence()

    def divergence(self) -> tf.Tensor:
        return self.rows.divergence() + self.prior_kl()

    def log_likelihoods(self, batch: tf.Tensor, draws: tf.Tensor) -> tf.Tensor:
        """E[log p(y | f)] under q(f), at each draw of w: shape (S, B)."""
        repeated = tf.tile(batch, tf.shape(draws)[:1])
        cause, effect, mean, variance = (
            tf.gather(tf.convert_to_tensor(column), repeated)
            for column in (self.rows.cause, self.rows.effect, self.rows.mean, self.rows.variance)
        )
        inputs = tf.concat([cause, mean + tf.sqrt(variance) * tf.reshape(draws, [-1, 1])], axis=1)
        f_mean, f_variance = self.predict_f(inputs)
        expected = self.likelihood.variational_expectations(inputs, f_mean, f_variance, effect)
        return tf.reshape(expected, tf.shape(draws))


def _column(values: Array) -> Array:
    return np.asarray(values, dtype=np.float64).reshape(-1, 1)


def _observed(effect: Array, cause: Array | None) -> Array:
    return np.empty((len(effect), 0)) if cause is None else _column(cause)
