"""The MCM's change of variable, which pins the first one or two moments (equations 10 to 12).

    first order:   y = ŝ(x) + w · (y′ − ⟨y′⟩)
    second order:  y = ŝ(x) + σ̂(x) · (y′ − ⟨y′⟩) / sd(y′)

y′ covers the whole line, so no shift can run off a grid. The fields g and h live on v in (0, 1),
with y′ = K cot(πv), and g has the fixed mean −K √(y′² + K²): a bell with exponential tails.
A cosine series in v is a polynomial in cos(πv) = y′ / √(y′² + K²). It is therefore evaluated
exactly at any shifted point, with no interpolation.
"""

import jax
import jax.numpy as jnp
import numpy as np
from numpy.polynomial.chebyshev import cheb2poly

from whichway.base.column import Array
from whichway.methods.mcm.fields import cosines, midpoints

TERMS = 12  # resolves features half a standard deviation wide
_KNEE = 2.0  # K: where the bell turns into its tails, in about its standard deviations
_MIN_DEVIATION = 0.05  # of y′; a prior sample can put all its mass on one node

_NODES = midpoints(32)  # in v; the midpoint rule is Gauss-Chebyshev quadrature there
BASIS = cosines(_NODES, TERMS)

_PROBES = _KNEE / np.tan(np.pi * _NODES)
_RADII = np.hypot(_PROBES, _KNEE)
_LOG_WEIGHTS = -_KNEE * _RADII + np.log(np.pi * _RADII**2 / _KNEE / len(_NODES))  # mean of g; dy′
_SMOOTH = BASIS @ BASIS.T / len(_NODES)  # from values at the nodes to those of their series
_CHEBYSHEV = [np.pad(cheb2poly(np.eye(k + 1)[k]), (0, TERMS - k)) for k in range(1, TERMS + 1)]
_TO_POWERS = np.sqrt(2) * BASIS @ _CHEBYSHEV / len(_NODES)  # and to that series as a polynomial


def parameters(
    flexible: jax.Array, mean: jax.Array, scale: jax.Array, *, standardised: bool
) -> jax.Array:
    """For each x, the offset and the slope of y′ in y, then the polynomial of `log_density`.

    `flexible` is the unnormalised log of equation 5 less the mean of g, shape (x, nodes). Each x
    has its `mean` ŝ and its `scale`, w or σ̂.
    """
    weights = jnp.exp(flexible @ _SMOOTH + _LOG_WEIGHTS)
    mass, first, second = (weights @ np.vander(_PROBES, 3, increasing=True)).T
    centre = first / mass
    stretch = 1 / scale  # dy′ / dy
    if standardised:
        stretch *= jnp.sqrt(second / mass - centre**2 + _MIN_DEVIATION**2)
    polynomial = (flexible @ _TO_POWERS).at[:, 0].add(jnp.log(stretch / mass))
    return jnp.column_stack([centre - stretch * mean, stretch, polynomial])


def log_density(parameters: jax.Array, y: Array) -> jax.Array:
    """log p(y | x), shape (x, y)."""
    probes = parameters[:, :1] + parameters[:, 1:2] * y
    radii = jnp.sqrt(probes**2 + _KNEE**2)
    return polynomials(parameters[:, 2:], probes / radii) - _KNEE * radii


@jax.custom_jvp
def polynomials(coefficients: jax.Array, points: jax.Array) -> jax.Array:
    """Σₖ coefficients[i, k] · points[i, j]ᵏ, by Horner's rule."""
    value = jnp.zeros_like(points)
    for power in reversed(range(coefficients.shape[1])):
        value = value * points + coefficients[:, power, None]
    return value


@polynomials.defjvp
def _differentiate(primals: tuple, tangents: tuple) -> tuple[jax.Array, jax.Array]:
    """One contraction. Differentiating Horner's rule itself is slow to compile and to run."""
    coefficients, points = primals
    exponents = np.arange(coefficients.shape[1])
    slopes = polynomials((coefficients * exponents)[:, 1:], points)
    powers = jnp.ones(())
    for bit in range(int(exponents[-1]).bit_length()):  # by squaring, which `pow` does not do
        powers *= jnp.where((exponents[:, None] >> bit) & 1, points[:, None, :] ** 2**bit, 1.0)
    change = jnp.einsum("ik,ikj->ij", tangents[0], powers) + slopes * tangents[1]
    return polynomials(coefficients, points), change
