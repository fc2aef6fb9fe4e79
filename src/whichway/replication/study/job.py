"""What every rule's script shares: its log, and the form of its JSON files."""

import gc
import json
import logging
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from whichway.base.atomic import write_text
from whichway.base.errors import InputError

FORMAT = 1


def write_json(path: str | Path, content: Mapping[str, Any]) -> None:
    write_text(path, json.dumps({"format": FORMAT, **content}, indent=2, ensure_ascii=False) + "\n")


@contextmanager
def job_log(path: str, *, capture: bool = True) -> Iterator[None]:
    """Log to `path`. Warnings, and the cause of a failure, reach the terminal too.

    With `capture`, standard error goes to the log, that of other processes included.
    """
    gc.freeze()  # the imports' objects are no garbage, yet Python would search them at exit
    with Path(path).open("a", encoding="utf-8") as file, os.fdopen(os.dup(2), "w") as terminal:
        to_file, to_terminal = logging.StreamHandler(file), logging.StreamHandler(terminal)
        to_file.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%F %T"))
        to_terminal.setLevel(logging.WARNING)
        logger = logging.getLogger("whichway")
        logger.handlers, logger.propagate = [to_file, to_terminal], False
        logger.setLevel(logging.INFO)
        if capture:
            os.dup2(file.fileno(), 2)
        try:
            yield
        except InputError as error:
            logger.error("whichway: %s", error)
            sys.exit(2)
        finally:
            os.dup2(terminal.fileno(), 2)
            logger.handlers = []
