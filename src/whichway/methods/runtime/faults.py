"""Tell the troubles of a machine or its GPU from those of a pair.

JAX, TensorFlow and torch raise classes of their own for these, known only by their messages.
"""

import re

_NO_MEMORY = re.compile(
    r"resource_?exhausted|out[ _]of[ _]memory|can't allocate memory|alloc_failed", re.IGNORECASE
)
_NO_DISK = re.compile("no space left", re.IGNORECASE)
_NVIDIA = re.compile(
    r"\b(cuda|cublas|cudnn|cufft|cusolver|cusparse|nccl|ptxas)|kernel image", re.IGNORECASE
)


def is_out_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or _says(error, _NO_MEMORY)


def is_out_of_room(error: BaseException) -> bool:
    return is_out_of_memory(error) or _says(error, _NO_DISK)


def is_gpu_fault(error: BaseException) -> bool:
    """Return whether the error comes from NVIDIA's driver or libraries."""
    return _says(error, _NVIDIA)


def _says(error: BaseException, signs: re.Pattern[str]) -> bool:
    """Our own errors cut a library's message short, so their causes are read too."""
    if signs.search(f"{type(error).__name__}: {error}"):
        return True
    return error.__cause__ is not None and _says(error.__cause__, signs)
