"""How many fits of one shape a GPU runs side by side, each in a lane of one batch."""

import logging
from collections.abc import Callable, Sequence
from typing import TypeVar

from whichway.methods.runtime.faults import is_out_of_memory
from whichway.methods.runtime.jax_session import device_memory

log = logging.getLogger(__name__)

Item = TypeVar("Item")
Result = TypeVar("Result")

_SHARE_OF_MEMORY = 0.5  # a lane's size is an estimate, and a GPU's libraries need room to work
# Each number of lanes is compiled apart, and an idle lane costs as much as a busy one.
_LEAST_BUSY_SHARE = 0.25


class Lanes:
    """For work that needs `lane_bytes` in each lane. Make it inside `jax_session`."""

    def __init__(self, most: int, lane_bytes: float) -> None:
        if memory := device_memory():
            affordable = max(1, int(_SHARE_OF_MEMORY * memory / lane_bytes))
            most = min(most, 1 << (affordable.bit_length() - 1))
        self._most, self._compiled = most, set[int]()

    def serve(
        self, waiting: Sequence[Item], run: Callable[[Sequence[Item], int], list[Result]]
    ) -> list[Result]:
        """Return `run(batch, lanes)` for as many of the first items as fit into one batch."""
        while True:
            lanes = self._lanes_for(len(waiting))
            try:
                results = run(waiting[:lanes], lanes)
            except Exception as error:
                if lanes == 1 or not is_out_of_memory(error):
                    raise
                self._most = lanes // 2
                log.warning("Out of memory with %d lanes; going on with %d.", lanes, self._most)
            else:
                self._compiled.add(lanes)
                return results

    def _lanes_for(self, items: int) -> int:
        """The next power of two, unless a size that is compiled already would be busy enough."""
        needed = min(1 << (items - 1).bit_length(), self._most)
        widest = min(items / _LEAST_BUSY_SHARE, self._most)
        return min((lanes for lanes in self._compiled if needed <= lanes <= widest), default=needed)
