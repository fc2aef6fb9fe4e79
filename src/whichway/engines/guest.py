"""What whichway owes the program that calls it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from whichway.errors import FitError

# JAX, TensorFlow, torch and scikit-learn set such variables when they are imported.
_LIBRARY_VARIABLES = ("TF_", "TF2_", "TPU_", "KMP_", "TORCHINDUCTOR_", "ENABLE_RUNTIME_UPTIME")
_started_in: dict[str, int] = {}


def require_no_fork(library: str) -> None:
    """Call it before each use of a library with threads. A forked child would wait for them."""
    if _started_in.setdefault(library, os.getpid()) != os.getpid():
        raise FitError(
            f"{library} cannot run in a process that was forked after a fit; start the "
            'processes with "spawn", as in multiprocessing.get_context("spawn").Pool()'
        )


@contextmanager
def environment_kept() -> Iterator[None]:
    """Remove what libraries add to the environment, but not what the caller's threads add."""
    before = set(os.environ)
    try:
        yield
    finally:
        for name in set(os.environ) - before:
            if name.startswith(_LIBRARY_VARIABLES):
                os.environ.pop(name, None)
