"""`jax.jit` that also keeps the traced program on disk.

JAX's own cache spares compiling, but each process still traces each shape, which takes longer
than the fit. And jobs that start together would all compile the same thing at once.
"""

import hashlib
import inspect
from collections.abc import Callable, Hashable
from contextlib import ExitStack, suppress
from functools import cache, partial
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import jax
import numpy as np
from filelock import FileLock
from jax import export

from whichway.atomic import atomic_path
from whichway.engines.runtime import cache_folder

_DIGEST_BYTES = 32
_LONGEST_WAIT = 180  # seconds for another job's compilation; then compile regardless


def call_compiled(function: Callable, arguments: tuple, **static: Hashable) -> list[np.ndarray]:
    """The leaves of `function(*arguments, **static)`. Call it inside `jax_session`.

    The stored program is renewed when a file in the function's folder changes, so the function
    may use no code of ours from elsewhere.
    """
    leaves, layout = jax.tree.flatten(arguments)
    leaves = [np.asarray(leaf) for leaf in leaves]
    types = tuple(jax.ShapeDtypeStruct(leaf.shape, leaf.dtype) for leaf in leaves)
    device = jax.config.jax_default_device  # type: ignore[attr-defined]
    program = _program(function, tuple(static.items()), layout, types, device)
    return jax.device_get(program(*leaves))


@cache
def _program(function: Callable, static: tuple, layout: Any, types: tuple, device: Any) -> Callable:
    def flat(*leaves: Any) -> list:
        return jax.tree.leaves(function(*layout.unflatten(leaves), **dict(static)))

    platform = "cuda" if device.platform == "gpu" else device.platform
    trace = partial(export.export(jax.jit(flat), platforms=[platform]), *types)
    source = _source_digest(Path(inspect.getfile(function)).parent)
    key = repr((source, function.__name__, static, layout, types, platform, _versions()))
    folder = cache_folder("traced")
    with ExitStack() as held:
        if folder is None:
            traced = trace()
        else:
            path = folder / hashlib.sha256(key.encode()).hexdigest()
            with suppress(OSError, NotImplementedError):  # a time-out, or a disk without locks
                held.enter_context(FileLock(path.with_suffix(".lock"), timeout=_LONGEST_WAIT))
            traced = _stored(path, trace)
        return jax.jit(traced.call).lower(*types).compile()


def _stored(path: Path, trace: Callable[[], export.Exported]) -> export.Exported:
    """The file starts with its content's digest, so that a damaged one is made anew."""
    with suppress(OSError):
        content = path.read_bytes()
        if content == _sealed(stored := content[_DIGEST_BYTES:]):
            return export.deserialize(bytearray(stored))
    serialised = trace().serialize()
    with suppress(OSError), atomic_path(path) as scratch:  # a full disk costs only time
        scratch.write_bytes(_sealed(bytes(serialised)))
    return export.deserialize(serialised)


def _sealed(content: bytes) -> bytes:
    return hashlib.sha256(content).digest() + content


@cache
def _versions() -> list[str]:
    """Of the libraries whose code a stored program holds."""
    return [found.version for name in ("jax", "nifty8") for found in distributions(name=name)]


@cache
def _source_digest(folder: Path) -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(folder.glob("*.py"))))).hexdigest()
