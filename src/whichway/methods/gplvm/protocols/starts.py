"""Where a restart begins."""

from dataclasses import dataclass

import numpy as np

from whichway.base.column import Array
from whichway.methods.gplvm.protocols.settings import AuthorsSettings, SharedSettings

_MOST_STATIONARY_KERNELS = 3  # RBF, Matérn 3/2 and rational quadratic


@dataclass(frozen=True, eq=False)
class Start:
    """For N rows, M inducing points and D inputs: (cause, w), or w alone in a marginal."""

    noise_variance: float
    length_scales: Array  # (3, D): a row for each stationary kernel
    inducing_points: Array  # (M, D)
    mean: Array  # (N,), of q(w)
    variance: Array  # (N,)


def restart_generator(seed: int, restart: int) -> np.random.Generator:
    """All four terms share it, so neither the order of the columns nor of the jobs matters."""
    return np.random.default_rng([seed, restart])


def draw_start(
    effect: Array, cause: Array | None, settings: SharedSettings, rng: np.random.Generator
) -> Start:
    """Little noise, short length scales, and a q(w) that leans slightly towards the effect.

    The paper does not say where the inducing points begin. They are spread evenly over the
    cause's range, and drawn from the prior in w, which is where q(w) must end up.
    """
    inputs = 1 if cause is None else 2
    noise_variance = rng.uniform(*settings.kappa) ** -2
    length_scales = 1 / rng.uniform(*settings.psi, size=(_MOST_STATIONARY_KERNELS, inputs))
    points = rng.standard_normal((settings.inducing_points, inputs))
    if cause is not None:
        points[:, 0] = np.linspace(cause.min(), cause.max(), len(points))
        if isinstance(settings, AuthorsSettings):
            length_scales[:, 1] = settings.w_scale_share * length_scales[:, 0]
    variance = settings.latent_variance * (1 - rng.random(len(effect)))  # never exactly 0
    mean = settings.latent_mean_factor * effect
    return Start(noise_variance, length_scales, points, mean, variance)
