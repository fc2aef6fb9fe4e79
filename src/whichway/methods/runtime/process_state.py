"""Keep the libraries that a fit loads from changing or hanging the caller's process."""

import os
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np

from whichway.base.errors import FitError

# JAX, TensorFlow, torch and scikit-learn set such variables when they are imported.
_LIBRARY_VARIABLES = ("TF_", "TF2_", "TPU_", "KMP_", "HDF5_", "TORCHINDUCTOR_", "ENABLE_RUNTIME_")
_REUSED_BYTES = 2**24
_started_in: dict[str, int] = {}


def require_no_fork(library: str) -> None:
    """Call it before each use of a library with threads. A forked child would wait for them."""
    if _started_in.setdefault(library, os.getpid()) != os.getpid():
        raise FitError(
            f"{library} cannot run in a process that was forked after a fit; start the "
            'processes with "spawn", as in multiprocessing.get_context("spawn").Pool()'
        )


@cache
def reuse_freed_memory() -> None:
    """Make and free one large array, which is never written to.

    From then on, glibc keeps about that much freed memory. Otherwise it hands a pair's temporary
    arrays back to the system, and the next pair spends a tenth of its time in page faults.
    """
    np.empty(_REUSED_BYTES, np.uint8)


@contextmanager
def state_kept() -> Iterator[None]:
    """Undo what libraries do when they are first imported, and leave the caller's threads be."""
    variables, loaded = set(os.environ), _loaded()
    pythons, numpys = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        yield
    finally:
        for name in set(os.environ) - variables:
            if name.startswith(_LIBRARY_VARIABLES):
                os.environ.pop(name, None)
        if _loaded() != loaded:  # only then, or a thread of the caller's could draw a number twice
            random.setstate(pythons)
            np.random.set_state(numpys)  # noqa: NPY002


def _loaded() -> list[bool]:
    """The libraries that draw from a global generator when they are imported."""
    return [name in sys.modules for name in ("jax", "tensorflow")]
