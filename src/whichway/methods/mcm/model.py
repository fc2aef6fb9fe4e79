"""The FNM and both orders of the MCM (Guardiani et al. 2022).

On the unit square the expected share of rows in a cell is ρ(x) p(y | x), with ρ = e^r. All three
models start from the flexible conditional of equation 5,

    p(y′ | x) ∝ e^g(y′) · e^h(x, y′) / ∫ e^h(x̃, y′) dx̃.

Order 0 (the FNM) takes y = y′. Orders 1 and 2 change the variable (see `moments`).
"""

from functools import cache
from typing import TypeVar

import jax
import jax.numpy as jnp
import numpy as np

from whichway.base.column import Array
from whichway.methods.mcm import moments
from whichway.methods.mcm.fields import Fields, Spectrum, cosines, midpoints

Coefficients = TypeVar("Coefficients", Array, jax.Array)

_MODES = 32  # of a field along an axis of the grid, and at most one for every two bins
_OVERHANG = 0.1  # fields extend past the grid, as a cosine series is flat at both its ends
_LEVEL_DEVIATION = 0.3  # of the log of the total rate, and of the level of ŝ about the middle
_SCALE_MEDIAN, _SCALE_SPREAD = 0.08, 0.8  # log-normal; 95% from one bin to 0.4 of the grid
_MIN_SCALE = 0.5  # in bins: the value at a cell's centre cannot stand for a narrower density
_SKEW_MODE, _SKEW = 2, 4.0  # the first mode of g that skews more than it shifts; prior deviations
_MIN_LOG_RATE = -600.0  # keeps rates, and so their logs and roots, clear of underflow

# The last entries of the latent vector; the FNM has only the total.
_SCALE, _CENTRE, _TOTAL = -3, -2, -1


def spectra(order: int, bins: int) -> dict[str, Spectrum]:
    """The prior of each field. ŝ is in units of the grid's side, and the others are logs.

    Wider priors gave wilder samples on generated pairs, and so noisier ELBOs.
    """
    modes = min(_MODES, bins // 2)
    marginal = Spectrum(modes=(modes,), amplitude=(1.5, 0.6))
    if order == 0:  # h alone must carry the dependence, so it is finer and larger
        flexible = Spectrum(modes=(min(10, modes),) * 2, amplitude=(1.5, 0.8))
        return {"r": marginal, "g": marginal, "h": flexible}
    first_order = {
        "r": marginal,
        "g": Spectrum(modes=(moments.TERMS,), amplitude=(0.4, 0.2)),
        "h": Spectrum(modes=(6, 4), amplitude=(0.25, 0.15)),
        "s": Spectrum(modes=(modes,), amplitude=(0.2, 0.08)),
    }
    log_deviation = Spectrum(modes=(min(12, modes),), amplitude=(0.4, 0.2))
    return first_order if order == 1 else {**first_order, "log_sigma": log_deviation}


class Model:
    """From a standard normal vector to the log of each cell's share of the rows, (x, y)."""

    def __init__(self, *, order: int, bins: int) -> None:
        self.order, self.bins = order, bins
        self.fields = Fields(spectra(order, bins))
        self.size = self.fields.size + (3 if order else 1)
        self._grid_basis = cosines((midpoints(bins) + _OVERHANG) / (1 + 2 * _OVERHANG), _MODES)
        self._probe_basis = moments.BASIS if order else self._grid_basis

    def __call__(self, latent: jax.Array) -> jax.Array:
        log_marginal, parameters = self._rows(latent)
        return log_marginal[:, None] + jax.nn.log_softmax(self._logits(parameters), axis=1)

    def log_conditional(self, latent: jax.Array, y: Array) -> jax.Array:
        """The MCM's log p(y | x) on the whole line, before the grid cuts it; (bins, len(y))."""
        return moments.log_density(self._rows(latent)[1], y)

    def mean_and_scale(self, latent: jax.Array) -> tuple[jax.Array, jax.Array]:
        """The MCM's ŝ(x), and its σ̂(x) in the second order or its one width in the first."""
        return self._mean_and_scale(latent, self.fields(latent))

    def log_scales(self, latent: jax.Array) -> jax.Array:
        """log √P for the entries that are modes, and 0 for the rest."""
        return jnp.pad(self.fields.log_deviations(latent), (0, self.size - self.fields.modes))

    def rates(self, rows: jax.Array, latent: jax.Array) -> jax.Array:
        """Each cell's expected count λ, in a table of so many rows."""
        return jnp.exp(jnp.maximum(jnp.log(rows) + self(latent), _MIN_LOG_RATE))

    def energy(self, latent: jax.Array, counts: jax.Array) -> jax.Array:
        """Equation 13: −log p(counts | ξ) for Poisson counts, without its Σ log nᵢⱼ!."""
        log_marginal, parameters = self._rows(latent)
        log_rates, logits = log_marginal + jnp.log(jnp.sum(counts)), self._logits(parameters)
        by_x = jnp.sum(counts, axis=1) @ (log_rates - jax.nn.logsumexp(logits, axis=1))
        return jnp.sum(jnp.exp(log_rates)) - by_x - jnp.sum(counts * logits)

    def fisher(self, latent: jax.Array, rows: jax.Array) -> jax.Array:
        """The Fisher metric, Σ λ ∇log λ ∇log λᵀ over the cells' rates λ.

        A bin of x depends on ξ through a few parameters of its own. Summing over y in those is
        several times cheaper than the Jacobian of every cell.
        """
        (log_marginal, parameters), linear = jax.linearize(self._rows, latent)
        of_marginal, of_parameters = jax.vmap(linear, out_axes=-1)(jnp.eye(self.size))
        log_conditional, local = jax.linearize(
            lambda each: jax.nn.log_softmax(self._logits(each), axis=1), parameters
        )
        units = jnp.eye(parameters.shape[1])[:, None, :] * jnp.ones_like(parameters)
        scores = jax.vmap(local, out_axes=1)(units)  # (x, parameter, y)
        rates = rows * jnp.exp(log_marginal[:, None] + log_conditional)
        by_x = (scores * rates[:, None, :]) @ scores.mT
        conditional = jnp.tensordot(of_parameters, by_x @ of_parameters, axes=[(0, 1), (0, 1)])
        return conditional + (of_marginal.T * jnp.sum(rates, axis=1)) @ of_marginal

    def starts(self, counts: np.ndarray) -> Array:
        """Rival first guesses, one to a row.

        Where one cause has several effects, ŝ may follow any branch or run between them. So the
        MCM also starts from a flat ŝ, and from noise that is skewed either way.
        """
        first = self.start(counts)
        if self.order == 0:
            return first[None]
        flat, left, right = first.copy(), first.copy(), first.copy()
        flat[self.fields.slices["s"]] = 0
        y = midpoints(self.bins)
        variance = np.cov(y, aweights=counts.sum(axis=0), ddof=0) + (_MIN_SCALE / self.bins) ** 2
        flat[_SCALE] = _latent_scale(float(variance))
        skew = self.fields.slices["g"].start + _SKEW_MODE
        left[skew], right[skew] = -_SKEW, _SKEW
        return np.stack([first, flat, left, right])

    def start(self, counts: np.ndarray) -> Array:
        """A first guess: ridge regressions for the marginals and ŝ, under the median spectra."""
        latent = np.zeros(self.size)

        def regress(name: str, values: Array, precisions: Array) -> Array:
            where = self.fields.slices[name]
            design = self._along_x(np.diag(self.fields.median_deviations[where]))
            weighted = design.T * precisions
            normal = weighted @ design + np.eye(len(weighted))
            latent[where] = np.linalg.solve(normal, weighted @ values)
            return design @ latent[where]

        for name, axis in [("r", 1)] if self.order else [("r", 1), ("g", 0)]:
            smoothed = counts.sum(axis=axis) + 0.5  # empty bins need a finite log
            regress(name, np.log(smoothed) - np.mean(np.log(smoothed)), smoothed)
        if self.order == 0:
            return latent

        y, rows = midpoints(self.bins), counts.sum(axis=1)

        def variance_about(curve: Array) -> float:
            squares = np.sum(counts * (y - curve[:, None]) ** 2)
            return squares / rows.sum() + (_MIN_SCALE / self.bins) ** 2

        means = counts @ y / np.maximum(rows, 1)
        centre = rows @ means / rows.sum()
        curve = centre + regress("s", means - centre, rows / variance_about(means))
        latent[_CENTRE] = (centre - 0.5) / _LEVEL_DEVIATION
        latent[_SCALE] = _latent_scale(variance_about(curve))
        return latent

    def _along_x(self, coefficients: Coefficients) -> Coefficients:
        return self._grid_basis[:, : len(coefficients)] @ coefficients

    def _mean_and_scale(
        self, latent: jax.Array, fields: dict[str, jax.Array]
    ) -> tuple[jax.Array, jax.Array]:
        mean = 0.5 + _LEVEL_DEVIATION * latent[_CENTRE] + self._along_x(fields["s"])
        varying = self._along_x(fields["log_sigma"]) if self.order == 2 else np.zeros(self.bins)
        scale = _SCALE_MEDIAN * jnp.exp(_SCALE_SPREAD * latent[_SCALE] + varying)
        return mean, jnp.sqrt(scale**2 + (_MIN_SCALE / self.bins) ** 2)

    def _rows(self, latent: jax.Array) -> tuple[jax.Array, jax.Array]:
        """For each bin of x, the log of its share of the rows and the parameters of p(y | x)."""
        fields = self.fields(latent)
        r = self._along_x(fields["r"])
        log_marginal = jax.nn.log_softmax(r) + _LEVEL_DEVIATION * latent[_TOTAL]
        g = self._probe_basis[:, : len(fields["g"])] @ fields["g"]
        h = self._along_x(fields["h"]) @ self._probe_basis[:, : fields["h"].shape[1]].T
        flexible = g + h - jnp.log(jnp.mean(jnp.exp(h), axis=0))
        if self.order == 0:
            return log_marginal, flexible
        mean, scale = self._mean_and_scale(latent, fields)
        return log_marginal, moments.parameters(flexible, mean, scale, standardised=self.order == 2)

    def _logits(self, parameters: jax.Array) -> jax.Array:
        return moments.log_density(parameters, midpoints(self.bins)) if self.order else parameters


def _latent_scale(variance: float) -> float:
    return np.log(np.sqrt(variance) / _SCALE_MEDIAN) / _SCALE_SPREAD


@cache
def get_model(order: int, bins: int) -> Model:
    """One object for each model, so that JAX finds the code that it has compiled for it."""
    return Model(order=order, bins=bins)
