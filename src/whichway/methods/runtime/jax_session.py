"""How the JAX engines run: in float64, on a chosen device, and with the caller's settings kept."""

import ctypes
import logging
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from importlib import import_module

import jax
import jax.experimental
from threadpoolctl import ThreadpoolController

from whichway.base.errors import InputError
from whichway.methods.runtime.process_state import require_no_fork
from whichway.methods.terms import Device

_CUDA_PLUGIN = "jax_plugins.xla_cuda12"
_STARTING = threading.Lock()


@contextmanager
def jax_session(device: Device = "cpu") -> Iterator[None]:
    """Run the block's JAX code in float64, and leave the caller's own precision alone."""
    # Our matrices are too small for threads to help, and one thread always sums in one order.
    with thread_session(device), _blas().limit(limits=1):
        yield


@contextmanager
def thread_session(device: Device = "cpu") -> Iterator[None]:
    """For a helper thread: JAX's settings belong to a thread, but BLAS's to the whole process."""
    require_no_fork("JAX")
    with _STARTING:
        _start(device)
        _blas()
    enable_x64 = (jax if hasattr(jax, "enable_x64") else jax.experimental).enable_x64
    with enable_x64(True), jax.default_device(_find(device)):
        yield


def device_memory() -> int | None:
    """Return the bytes that JAX may take on the session's device, if that is a GPU."""
    device = jax.config.jax_default_device  # type: ignore[attr-defined]
    return (device.memory_stats() or {}).get("bytes_limit")


def _has_gpu() -> bool:
    try:
        return bool(jax.devices("gpu"))
    except RuntimeError:
        return False


def _find(device: Device) -> jax.Device:
    if device == "gpu" and not _has_gpu():
        raise InputError("JAX cannot use the GPU; check its driver")
    return jax.devices(device)[0]


@cache
def _start(device: Device) -> None:
    with _cuda_aside() if device == "cpu" else nullcontext():
        _start_on_one_thread()
        jax.devices()


@contextmanager
def _cuda_aside() -> Iterator[None]:
    """Where there is no GPU, JAX's plugin would load CUDA's libraries and print a traceback."""

    def is_wanted(record: logging.LogRecord) -> bool:
        return "cuda" not in record.getMessage()

    logger = logging.getLogger("jax._src.xla_bridge")
    unseen = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1") or not _has_driver()
    skipped = unseen and _CUDA_PLUGIN not in sys.modules
    if skipped:
        sys.modules[_CUDA_PLUGIN] = None  # type: ignore[assignment]
    logger.addFilter(is_wanted)
    try:
        yield
    finally:
        logger.removeFilter(is_wanted)
        if skipped:
            del sys.modules[_CUDA_PLUGIN]


def _has_driver() -> bool:
    try:
        return bool(ctypes.CDLL("libcuda.so.1"))
    except OSError:
        return False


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
