"""Tell the user how long a slow fit still has to run."""

import logging
import time
from collections.abc import Callable

_LOG = logging.getLogger("whichway")
_FIRST_SECONDS = 10.0  # soon enough to stop a run that would take days
_EVERY_SECONDS = 60.0
_UNITS = (("days", 86_400), ("hours", 3_600), ("minutes", 60))


class Progress:
    """Counts the steps of `restarts` restarts, each of about `most_steps` or fewer."""

    def __init__(
        self, what: str, restarts: int, most_steps: int, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._what, self._restarts, self._most_steps = what, restarts, most_steps
        self._clock = clock
        self._began = clock()
        self._due = self._began + _FIRST_SECONDS
        self._skipped = self._finished = self._finished_steps = self._steps = 0

    def tick(self) -> None:
        """A step is about to begin."""
        now = self._clock()
        if now >= self._due and self._finished_steps + self._steps:
            self._due = now + _EVERY_SECONDS
            self._report(now - self._began)
        self._steps += 1

    def end_restart(self) -> None:
        self._finished += 1
        self._finished_steps += self._steps
        self._steps = 0

    def skip_restart(self) -> None:
        """One that an earlier run has finished says nothing of the speed."""
        self._skipped += 1

    def _report(self, elapsed: float) -> None:
        # Restarts may stop early, so those that have finished are the better guide.
        usual = self._finished_steps / self._finished if self._finished else self._most_steps
        done = self._finished + self._skipped
        steps_left = max(usual, self._steps) * (self._restarts - done) - self._steps
        _LOG.info(
            "%s: restart %d of %d, step %d; %s %s left",
            self._what,
            done + 1,
            self._restarts,
            self._steps,
            "about" if self._finished else "up to",
            _duration(steps_left * elapsed / (self._finished_steps + self._steps)),
        )


def _duration(seconds: float) -> str:
    unit, length = next((each for each in _UNITS if seconds >= 2 * each[1]), ("seconds", 1))
    return f"{seconds / length:,.0f} {unit}"
