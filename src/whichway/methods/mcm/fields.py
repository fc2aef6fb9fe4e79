"""Smooth random fields: truncated cosine series with learnt Matérn spectra."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import jax
import jax.numpy as jnp
import numpy as np

from whichway.base.column import Array


def midpoints(count: int) -> Array:
    """The centres of `count` equal cells of [0, 1]."""
    return (np.arange(count) + 0.5) / count


def cosines(points: Array, modes: int) -> Array:
    """√2 cos(kπ·point) for k = 1 … modes, shape (points, modes). Orthonormal on [0, 1]."""
    return np.sqrt(2) * np.cos(np.pi * np.outer(points, np.arange(1, modes + 1)))


@dataclass(frozen=True, kw_only=True)
class Spectrum:
    """Equation 16: P(k) ∝ (1 + (k / cutoff)²)^(−slope / 2), scaled so that Σ P(k) = amplitude².

    The three parameters are learnt. Each has a log-normal prior, given as (mean, deviation).
    """

    modes: tuple[int, ...]  # along each axis
    amplitude: tuple[float, float]
    cutoff: tuple[float, float] = (3.0, 1.0)
    slope: tuple[float, float] = (5.0, 0.75)


class Fields:
    """The cosine coefficients of several fields, from one standard normal vector.

    The vector holds every field's modes, then the amplitudes, the cutoffs and the slopes. All
    spectra are computed in one expression, which compiles several times faster than one each.
    """

    def __init__(self, spectra: Mapping[str, Spectrum]) -> None:
        self.spectra = spectra
        squares = [
            np.sum((np.indices(spectrum.modes) + 1.0) ** 2, axis=0).ravel()
            for spectrum in spectra.values()
        ]
        sizes = [len(each) for each in squares]
        self.slices = {
            name: slice(end - size, end)
            for name, size, end in zip(spectra, sizes, np.cumsum(sizes).tolist(), strict=True)
        }
        self._wavenumbers_squared = np.concatenate(squares)
        self._membership = np.repeat(np.eye(len(spectra)), sizes, axis=1)  # (fields, modes)
        priors = [(each.amplitude, each.cutoff, each.slope) for each in spectra.values()]
        means, deviations = np.transpose(priors)  # each of shape (3, fields)
        self._log_spreads = np.sqrt(np.log1p((deviations / means) ** 2))
        self._log_medians = np.log(means) - self._log_spreads**2 / 2
        self.modes = sum(sizes)
        self.size = self.modes + 3 * len(spectra)

    def log_deviations(self, latent: jax.Array) -> jax.Array:
        """log √P of every mode."""
        normals = latent[self.modes : self.size].reshape(3, -1)
        parameters = jnp.exp(self._log_medians + self._log_spreads * normals)
        amplitude, cutoff, slope = parameters @ self._membership
        log_power = -slope / 2 * jnp.log1p(self._wavenumbers_squared / cutoff**2)
        total_power = self._membership @ jnp.exp(log_power) @ self._membership
        return (log_power + jnp.log(amplitude**2 / total_power)) / 2

    @cached_property
    def median_deviations(self) -> Array:
        return np.exp(jax.jit(self.log_deviations)(np.zeros(self.size)))

    def __call__(self, latent: jax.Array) -> dict[str, jax.Array]:
        coefficients = jnp.exp(self.log_deviations(latent)) * latent[: self.modes]
        return {
            name: coefficients[where].reshape(self.spectra[name].modes)
            for name, where in self.slices.items()
        }
