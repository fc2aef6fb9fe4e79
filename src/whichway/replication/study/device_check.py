"""A small computation whose answer NumPy knows, to try a device before any pair is fitted on it.

It takes a kernel matrix through what the fits use: exponentials, a Cholesky factor, a triangular
solve and a product of matrices. Each of these needs another of a GPU's libraries.
"""

from typing import Any

import numpy as np

from whichway.base.column import Array
from whichway.base.errors import FitError
from whichway.methods.terms import Device, Library

_POINTS = 64
_TOLERANCE = 1e-9  # float64 is off by about 1e-15 here, and float32 by 1e-7


def check_device(library: Library, device: Device) -> None:
    """Raise unless `library` gives the CPU's answer on `device`."""
    inputs = np.linspace(-3, 3, _POINTS)
    exponent, identity = -0.5 * (inputs[:, None] - inputs) ** 2, np.eye(_POINTS)
    found = _INVERSES[library](exponent, identity, device)
    gap = np.max(np.abs(found - np.linalg.inv(np.exp(exponent) + identity)))
    if not gap < _TOLERANCE:
        raise FitError(f"its answer differs from the CPU's by {gap:.2g}")


def _by_jax(exponent: Array, identity: Array, device: Device) -> Array:
    from whichway.methods.runtime.compiled import call_compiled
    from whichway.methods.runtime.jax_session import jax_session

    with jax_session(device):  # stored and loaded like the fits' programs
        return call_compiled(_jax_inverse, (exponent, identity))[0]


def _jax_inverse(exponent: Any, identity: Any) -> Any:
    import jax

    factor = jax.numpy.linalg.cholesky(jax.numpy.exp(exponent) + identity)
    half = jax.scipy.linalg.solve_triangular(factor, identity, lower=True)
    return half.T @ half


def _by_tensorflow(exponent: Array, identity: Array, device: Device) -> Array:
    import tensorflow as tf

    from whichway.methods.gplvm.protocols.trainer import placed_on

    with placed_on(device):
        factor = tf.linalg.cholesky(tf.exp(exponent) + identity)
        half = tf.linalg.triangular_solve(factor, identity)
        return tf.matmul(half, half, transpose_a=True).numpy()


def _by_torch(exponent: Array, identity: Array, device: Device) -> Array:
    import torch

    place = "cuda" if device == "gpu" else "cpu"
    power, unit = (torch.tensor(each, device=place) for each in (exponent, identity))
    factor = torch.linalg.cholesky(power.exp() + unit)
    half = torch.linalg.solve_triangular(factor, unit, upper=False)
    return (half.T @ half).cpu().numpy()


_INVERSES = {"jax": _by_jax, "tensorflow": _by_tensorflow, "torch": _by_torch}
