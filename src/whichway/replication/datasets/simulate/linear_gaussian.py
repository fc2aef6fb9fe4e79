"""The linear Gaussian model of appendix D of Dhir et al. (2024), with zero means.

cause ~ N(0, σ0²)        effect | cause ~ N(a · cause, σ1²)
"""

from dataclasses import dataclass

import numpy as np

from whichway.base.column import Array

# The paper says only that the scales are inverse gamma. These give variances of mean 1, with
# tails light enough for ten draws to share one pair of axes.
_SHAPE, _SCALE = 4.0, 3.0


@dataclass(frozen=True)
class LinearGaussian:
    slope: float  # a
    cause_variance: float  # σ0²
    noise_variance: float  # σ1²

    def covariance(self, truth: int, *, standardised: bool = False) -> Array:
        """Of (x, y), shape (2, 2), when x is the cause (`truth` +1) or y is (-1)."""
        cause, noise = np.diag(np.sqrt([self.cause_variance, self.noise_variance]))
        loadings = np.array([cause, self.slope * cause + noise])[::truth]  # on two unit normals
        if standardised:
            loadings = loadings / np.linalg.norm(loadings, axis=1, keepdims=True)
        return loadings @ loadings.T


def draw_models(count: int, seed: int) -> list[LinearGaussian]:
    """A standard normal slope and inverse gamma variances."""
    rng = np.random.default_rng(seed)
    return [
        LinearGaussian(rng.standard_normal(), *(_SCALE / rng.gamma(_SHAPE, size=2)))
        for _ in range(count)
    ]
