"""How the JAX engines run: in float64, on a chosen device, with compiled code kept on disk."""

import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path

import jax
import jax.experimental
from threadpoolctl import ThreadpoolController

from whichway.cache import cache_path
from whichway.engines.contract import Device
from whichway.errors import InputError

_CACHE_BYTES = 2**30  # with a limit, JAX also locks the cache, which concurrent jobs need
_MIN_COMPILE_SECONDS = 0.05
_STARTING = threading.Lock()


@contextmanager
def jax_session(device: Device = "cpu") -> Iterator[None]:
    """Run the block's JAX code in float64, and leave the caller's own precision alone."""
    with _STARTING:
        _keep_compiled_code()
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


def cache_folder(name: str) -> Path | None:
    """A folder of our cache, or None: a read-only home costs only the time to compile again."""
    folder = cache_path(name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


@cache
def _keep_compiled_code() -> None:
    """Point JAX's compilation cache at ours, unless the caller has chosen one."""
    if jax.config.values["jax_compilation_cache_dir"] or not (folder := cache_folder("compiled")):
        return
    jax.config.update("jax_compilation_cache_dir", str(folder))
    jax.config.update("jax_compilation_cache_max_size", _CACHE_BYTES)
    jax.config.update("jax_persistent_cache_min_compile_time_secs", _MIN_COMPILE_SECONDS)
