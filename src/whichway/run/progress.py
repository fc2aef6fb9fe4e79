"""Show that long work is going on: a bar for a person who watches, and otherwise lines of log."""

import logging
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

log = logging.getLogger(__name__)

DELAY_SECONDS = 3.0  # a quicker fit shows nothing
_LOG_SECONDS = 10.0


class Bar(tqdm):
    """tqdm's own lock would fix the caller's multiprocessing start method, and its thread stays."""

    monitor_interval = 0
    _lock = threading.RLock()
    pos = 0  # closing reads it, also when Ctrl-C has cut the constructor short


def is_watched() -> bool:
    return sys.stderr is not None and sys.stderr.isatty() or "ipykernel" in sys.modules


@contextmanager
def progress(label: str, steps: int | None = None) -> Iterator[Callable[[], object]]:
    """Yields the function to call after each step. The clock runs on during a step."""
    finished, watched = threading.Event(), is_watched()
    count = "{n} of {total}" if steps else "{n}"
    layout = "{desc}: " + count + " steps done after {elapsed}"
    delay = DELAY_SECONDS if watched else float("inf")  # a log gets its text, but no drawing
    bar = Bar(desc=label, total=steps, bar_format=layout, delay=delay, miniters=0, leave=False)

    def tick() -> None:
        pause = DELAY_SECONDS
        while not finished.wait(pause):
            if watched:
                bar.update(0)
            else:
                log.info("%s", bar)
            pause = 1 if watched else _LOG_SECONDS

    clock = threading.Thread(target=tick, daemon=True)
    clock.start()
    try:
        yield bar.update
    finally:
        finished.set()
        clock.join()
        bar.close()
