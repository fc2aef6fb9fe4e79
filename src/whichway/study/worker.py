"""The process that fits. It reads a shard, then lists of its pairs, as JSON lines.

It stores each list's records, and answers with one line. The stages are those that
`whichway.direction` runs, so the two give the same score.
"""

import json
import logging
import math
import os
import resource
import sys
import time
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from whichway.data.pair import Pair
from whichway.datasets.archive import Entry
from whichway.engines.contract import Fit, Run
from whichway.errors import FitError, InputError, NotInstalledError
from whichway.methods import stages
from whichway.run.machine import describe_machine, find_device
from whichway.run.recipe import FORWARD, MARGINALS, SCORE
from whichway.run.store import Record
from whichway.study.shard import Shard


def fit_entries(shard: Shard, entries: Sequence[Entry]) -> None:
    """Store a record for each entry; but if several fail together, store none."""
    # A GPU works while the CPU waits, so its time is taken by the clock.
    clock = time.perf_counter if shard.device == "gpu" else time.process_time
    started = clock()
    try:
        records = _fit(shard, entries)
    except (Exception, SystemExit) as error:  # the one boundary: a method may raise anything
        if len(entries) == 1 and _is_the_machines(error):
            raise
        traceback.print_exc()
        if len(entries) > 1:
            return
        records = [Record(status="failed", reason=_in_one_line(error))]
    seconds = (clock() - started) / len(entries)
    machine = describe_machine(shard.device)
    for entry, record in zip(entries, records, strict=True):
        record = replace(record, seconds=seconds, machine=machine)
        shard.store.save(entry.digest, shard.stage, record)


def _fit(shard: Shard, entries: Sequence[Entry]) -> list[Record]:
    method, run = shard.recipe.method, Run(shard.recipe.seed, shard.device)
    pairs = [stages.prepare(method, entry.pair, run) for entry in entries if entry.pair]
    if shard.stage == SCORE:
        return [_record(pair, evidence=stages.score(method, pair, run)) for pair in pairs]
    if shard.stage == MARGINALS:
        assert method.fit_marginals is not None
        columns = [column for pair in pairs for column in (pair.x, pair.y)]
        fits = method.fit_marginals(columns, method.settings, run)
        found = [{"x": x, "y": y} for x, y in zip(fits[::2], fits[1::2], strict=True)]
    else:
        assert method.fit_directions is not None
        side = 0 if shard.stage == FORWARD else 1
        directions = [
            stages.directions(pair, _marginals(shard, entry))[side]
            for pair, entry in zip(pairs, entries, strict=True)
        ]
        term = stages.direction_terms(method)[side]
        found = [{term: fit} for fit in method.fit_directions(directions, method.settings, run)]
    return [_finite_record(pair, fits) for pair, fits in zip(pairs, found, strict=True)]


def _marginals(shard: Shard, entry: Entry) -> Mapping[str, Fit]:
    record = shard.store.load(entry.digest, MARGINALS)
    return record.fits if record else {}


def _record(pair: Pair, **found: Any) -> Record:
    return Record(rows=len(pair), notes=pair.notes, **found)


def _finite_record(pair: Pair, fits: Mapping[str, Fit]) -> Record:
    if broken := [term for term, fit in fits.items() if not math.isfinite(fit.value)]:
        return _record(pair, status="failed", reason=f"no finite value for {', '.join(broken)}")
    return _record(pair, fits=fits)


def _is_the_machines(error: BaseException) -> bool:
    """Whether another try, with more room or the right packages, could succeed."""
    lacking = (OSError, MemoryError, ImportError, NotInstalledError)
    # JAX, TensorFlow and torch each have their own class for this, known only by its message.
    signs = ("resource_exhausted", "out of memory", "can't allocate memory", "no space left")
    return isinstance(error, lacking) or any(sign in str(error).casefold() for sign in signs)


def _in_one_line(error: BaseException) -> str:
    ours = isinstance(error, InputError | FitError)
    return " ".join((str(error) if ours else f"{type(error).__name__}: {error}").split())[:300]


def _check_ready(shard: Shard) -> None:
    """Fail the job now for what would otherwise fail every pair."""
    shard.recipe.method.require_installed()
    if shard.recipe.file:
        _ = shard.recipe.own_function
    if shard.device == "gpu" and find_device() != "gpu":
        raise InputError("device is gpu, but this job has no GPU or lacks the `cuda` extra")
    if shard.device == "gpu" and shard.stage != SCORE:
        from whichway.engines.runtime import jax_session

        with jax_session("gpu"):  # fails if the driver does not suit JAX
            pass


def _peak_memory_mb() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak // (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # whatever a method prints goes to the log
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%F %T")
    logging.getLogger("whichway").setLevel(logging.INFO)
    try:
        shard = Shard.from_plain(json.loads(sys.stdin.readline()))
        _check_ready(shard)
        print(json.dumps({"peak_memory_mb": _peak_memory_mb()}), file=replies)
        for line in sys.stdin:
            fit_entries(shard, [shard.entries[position] for position in json.loads(line)])
            print(json.dumps({"peak_memory_mb": _peak_memory_mb()}), file=replies)
    except Exception as error:  # handed on to the job, which fails with it
        kind = "input_error" if isinstance(error, InputError) else "error"
        print(json.dumps({kind: _in_one_line(error)}), file=replies)
        traceback.print_exc()
        sys.exit(1)


if __name__ == "__main__":
    main()
