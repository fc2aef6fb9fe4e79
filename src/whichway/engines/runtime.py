"""How the JAX engines run: in float64, on a chosen device, and with the caller's settings kept."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module

import jax
import jax.experimental
from threadpoolctl import ThreadpoolController

from whichway.engines.contract import Device
from whichway.engines.guest import require_no_fork
from whichway.errors import InputError

_STARTING = threading.Lock()


@contextmanager
def jax_session(device: Device = "cpu") -> Iterator[None]:
    """Run the block's JAX code in float64, and leave the caller's own precision alone."""
    require_no_fork("JAX")
    with _STARTING:
        _start_on_one_thread()
    enable_x64 = (jax if hasattr(jax, "enable_x64") else jax.experimental).enable_x64
    # Our matrices are too small for threads to help, and one thread always sums in one order.
    with enable_x64(True), jax.default_device(_find(device)), _blas().limit(limits=1):
        yield


def _has_gpu() -> bool:
    try:
        return bool(jax.devices("gpu"))
    except RuntimeError:
        return False


def _find(device: Device) -> jax.Device:
    if device == "gpu" and not _has_gpu():
        raise InputError("a GPU was asked for, but JAX finds none; is the `cuda` extra installed?")
    return jax.devices(device)[0]


@cache
def _start_on_one_thread() -> None:
    """Have each computation run on the thread that asks for it.

    XLA splits a long sum among its threads, so a score would otherwise vary with the machine's
    cores. It reads both settings once, when it starts: a caller who has used JAX keeps theirs.
    """
    if "PJRT_NPROC" in os.environ:
        return
    dispatch = jax.config.values["jax_cpu_enable_async_dispatch"]
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    os.environ["PJRT_NPROC"] = "1"
    try:
        jax.devices()
    finally:
        del os.environ["PJRT_NPROC"]
        jax.config.update("jax_cpu_enable_async_dispatch", dispatch)


@cache
def _blas() -> ThreadpoolController:
    import_module("scipy.linalg")  # JAX calls SciPy's LAPACK, which must be loaded to be found
    # JAX connects to LAPACK when it first lowers a call. A stored program would crash without that.
    jax.jit(jax.numpy.linalg.cholesky).lower(jax.ShapeDtypeStruct((2, 2), "float32"))
    return ThreadpoolController()
