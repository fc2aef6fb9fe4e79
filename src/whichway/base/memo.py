"""Remember the work on one column, since a screen meets that column again in many pairs."""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

import numpy as np

_KEPT = 128  # results of each function
_MOST_CELLS = 2500  # of an argument; the results for longer ones would hold too much memory

Function = TypeVar("Function", bound=Callable[..., Any])


def remembered(function: Function) -> Function:
    """Keep the latest results of a pure function of an array of numbers and of hashable options.

    The array is known by its content. Callers share a result, so its arrays are read-only.
    """

    @lru_cache(_KEPT)
    def of_content(content: bytes, dtype: np.dtype, shape: tuple, *options: Hashable) -> Any:
        values = np.frombuffer(content, dtype).reshape(shape)
        return _read_only(function(values, *options))

    @wraps(function)
    def of_array(values: np.ndarray, *options: Hashable) -> Any:
        if values.size > _MOST_CELLS:
            return _read_only(function(values, *options))
        return of_content(values.tobytes(), values.dtype, values.shape, *options)

    return cast(Function, of_array)


def _read_only(result: Any) -> Any:
    for part in result if isinstance(result, tuple) else [result]:
        if isinstance(part, np.ndarray):
            part.flags.writeable = False
    return result
