"""`jax.jit` that keeps the traced program and the compiled code on disk.

JAX's own cache does not serve. It is one setting for the whole process, so it would collect the
caller's programs too; it never replaces a damaged entry; and each process would still trace each
shape, which takes longer than the fit.
"""

import hashlib
import inspect
import os
import pickle
import platform
import re
import threading
from collections.abc import Callable, Hashable
from contextlib import ExitStack, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jax
import numpy as np
from filelock import FileLock
from jax import export
from jax.experimental.serialize_executable import deserialize_and_load, serialize

from whichway.base.atomic import atomic_path
from whichway.base.cache import cache_path

_DIGEST_BYTES = 32
_FOLDER_BYTES = 2**30  # above this, the files that have been unused longest are removed
_LONGEST_WAIT = 180  # seconds for another job's compilation; then compile regardless
# Our programs are hundreds of small kernels. These compile them in half the time, and no worse.
_QUICK_COMPILING: dict[str, Any] = {
    "xla_cpu_use_fusion_emitters": False,
    "xla_cpu_parallel_codegen_split_count": 1,
}
_BUILDING: dict[tuple, threading.Lock] = {}  # so that threads build a program only once


def call_compiled(function: Callable, arguments: tuple, **static: Hashable) -> list[np.ndarray]:
    """The leaves of `function(*arguments, **static)`. Call it inside `jax_session`.

    The stored program is renewed when a file in the function's folder changes, so the function
    may use no code of ours from elsewhere.
    """
    leaves, layout = jax.tree.flatten(arguments)
    leaves = [np.asarray(leaf) for leaf in leaves]
    types = tuple(jax.ShapeDtypeStruct(leaf.shape, leaf.dtype) for leaf in leaves)
    device = jax.config.jax_default_device  # type: ignore[attr-defined]
    signature = function, tuple(static.items()), layout, types, device
    with _BUILDING.setdefault(signature, threading.Lock()):
        program = _program(*signature)
    return jax.device_get(program(*leaves))


@cache
def _program(function: Callable, static: tuple, layout: Any, types: tuple, device: Any) -> Callable:
    def flat(*leaves: Any) -> list:
        return jax.tree.leaves(function(*layout.unflatten(leaves), **dict(static)))

    target = "cuda" if device.platform == "gpu" else device.platform
    source = _source_digest(Path(inspect.getfile(function)).parent)
    key = (source, function.__name__, static, layout, types, target, jax.__version__)

    def trace() -> bytes:
        return bytes(export.export(jax.jit(flat), platforms=[target])(*types).serialize())

    def build() -> Any:
        traced = export.deserialize(bytearray(_stored("traced", key, trace)))
        lowered = jax.jit(traced.call).lower(*types)
        return lowered.compile(_cpu_options() if target == "cpu" else None)

    if jax.config.values["jax_compilation_cache_dir"]:  # the caller's choice stands
        return build()
    machine = (device.id, device.device_kind, _processor())
    compiler = (version("jaxlib"), device.client.platform_version, os.environ.get("XLA_FLAGS"))
    key_of_code = key, machine, compiler, _QUICK_COMPILING
    code = _stored("compiled", key_of_code, lambda: pickle.dumps(serialize(build())))
    executable, inputs, outputs = pickle.loads(code)
    return deserialize_and_load(executable, inputs, outputs, device.client, [device])


@cache
def _cpu_options() -> dict[str, Any]:
    """Those of the options that this version of XLA knows."""
    known, probe = {}, jax.jit(lambda: 0).lower()
    for name, value in _QUICK_COMPILING.items():
        with suppress(jax.errors.JaxRuntimeError):
            probe.compile({name: value})
            known[name] = value
    return known


def _stored(name: str, key: Any, make: Callable[[], bytes]) -> bytes:
    """A file starts with its content's digest, so that a damaged one is made anew.

    Of jobs that start together, one makes it. A read-only or full disk costs only time.
    """
    path = cache_path(name) / hashlib.sha256(repr(key).encode()).hexdigest()
    with ExitStack() as held:
        with suppress(OSError, NotImplementedError):  # a time-out, or a disk without locks
            held.enter_context(FileLock(path.with_suffix(".lock"), timeout=_LONGEST_WAIT))
        with suppress(OSError):
            content = path.read_bytes()
            stored = content[_DIGEST_BYTES:]
            if content == _sealed(stored):
                return stored
        made = make()
        with suppress(OSError):
            _make_room(path.parent)
        with suppress(OSError), atomic_path(path) as scratch:
            scratch.write_bytes(_sealed(made))
        return made


def _make_room(folder: Path) -> None:
    total = 0
    for path in sorted(folder.iterdir(), key=os.path.getatime, reverse=True):
        total += path.stat().st_size
        if total > _FOLDER_BYTES and path.suffix != ".lock":
            path.unlink()


@cache
def _processor() -> list[str]:
    """Compiled code uses this processor's instructions, and a cluster's machines share a cache."""
    about = Path("/proc/cpuinfo")
    if not about.exists():
        return [platform.node()]
    return re.findall(r"(?m)^(?:flags|Features).*", about.read_text())[:1] or [platform.node()]


def _sealed(content: bytes) -> bytes:
    return hashlib.sha256(content).digest() + content


@cache
def _source_digest(folder: Path) -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(folder.glob("*.py"))))).hexdigest()
