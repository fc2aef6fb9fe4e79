"""What the fitting process of a job does: one stage of one component, on pairs or a table."""

import gc
import json
import logging
import os
import resource
import shutil
import sys
import time
import traceback
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from whichway.base.errors import InputError, NotInstalledError, in_one_line
from whichway.methods.contract import MARGINALS, Method
from whichway.methods.gplvm.protocols.method import prepare_tensorflow
from whichway.methods.runtime.faults import is_gpu_fault, is_out_of_room
from whichway.methods.terms import Device, Run
from whichway.replication.study.cards import why_not_the_gpu
from whichway.replication.study.device_check import check_device
from whichway.replication.study.machine import describe_machine
from whichway.replication.study.recipe import Recipe
from whichway.replication.study.searchers import Searcher
from whichway.run.evaluator import Evaluator
from whichway.run.store import Record, Store, short_digest

ON_THE_CPU = "To go on without the GPU, add --config device=cpu"


class WorkerStoppedError(RuntimeError):
    """The fitting process gave up for a reason that is no fault of the pair in hand."""


def get_ready(recipe: str, device: Device) -> None:
    """Fail the job now for what would otherwise fail every pair."""
    _evaluator(recipe, device)


@cache
def _evaluator(recipe: str, device: Device) -> Evaluator:
    """`recipe` is JSON."""
    gc.set_threshold(10_000)  # imports make very many objects, and none of them is garbage
    os.dup2(2, 1)  # whatever a method prints goes to the log
    sys.stdout = sys.stderr
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%F %T")
    logging.getLogger("whichway").setLevel(logging.INFO)
    chosen = Recipe(**json.loads(recipe))
    evaluator = Evaluator(chosen.method, Run(chosen.seed, device))
    if chosen.file:
        _ = chosen.own_method.function
    if isinstance(chosen.method, Searcher):
        chosen.method.load()
    if device == "gpu":
        _check_the_gpu(chosen.method)
    return evaluator


def _check_the_gpu(method: Method) -> None:
    if why := why_not_the_gpu():
        raise InputError(f"device is gpu, but this job has no GPU that it can use: {why}")
    if method.gpu_library == "tensorflow":
        prepare_tensorflow("gpu")
    try:
        check_device(method.gpu_library, "gpu")
    except Exception as error:
        traceback.print_exc()
        why = in_one_line(error)
        raise WorkerStoppedError(f"the GPU failed its check: {why}. {ON_THE_CPU}") from None


def fit_pairs(
    recipe: str, device: Device, stage: str, component: str, pairs: Mapping[str, Any], store: Store
) -> tuple[dict[str, Record], int]:
    """Store each fit under its pair's or table's key. If several fail together, none is blamed.

    Returns the failures, which are not stored, and the peak memory so far, in megabytes.
    """
    evaluator = _evaluator(recipe, device)
    checkpoints = store.folder / "checkpoints" / f"{short_digest(list(pairs))}.{stage}"
    evaluator.run = replace(evaluator.run, checkpoints=checkpoints)
    method = evaluator.components[component]
    # A GPU works while the CPU waits, so its time is taken by the clock.
    clock = time.perf_counter if device == "gpu" else time.process_time
    started = clock()
    try:
        if isinstance(method, Searcher):
            records = [Record(edges=method.load()(t, evaluator.run.seed)) for t in pairs.values()]
        else:
            seen = [method.prepare(pair, evaluator.run) for pair in pairs.values()]
            earlier = [(store.load(key, MARGINALS) or Record()).fits for key in pairs]
            records = evaluator.run_stage(component, stage, seen, earlier)
    except (Exception, SystemExit) as error:  # the one boundary: a method may raise anything
        traceback.print_exc()
        if device == "gpu" and is_gpu_fault(error):
            why = f"the GPU failed: {in_one_line(error)}. {ON_THE_CPU}"
            raise WorkerStoppedError(why) from None
        if len(pairs) == 1 and _is_the_machines(error):
            raise WorkerStoppedError(in_one_line(error)) from None
        records = [Record(status="failed", reason=in_one_line(error))] if len(pairs) == 1 else []
    seconds, machine = (clock() - started) / len(pairs), describe_machine(device)
    failures = {}
    for key, record in zip(pairs, records, strict=False):
        timed = replace(record, seconds=seconds, machine=machine)
        if record.status == "ok":
            store.save(key, stage, timed)
        else:
            failures[key] = timed
    shutil.rmtree(checkpoints, ignore_errors=True)  # most methods make none
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return failures, peak // (2**20 if sys.platform == "darwin" else 2**10)


def _is_the_machines(error: BaseException) -> bool:
    """Whether another try, with more room, the right packages or a sound GPU, could succeed."""
    lacking = (OSError, ImportError, NotInstalledError)
    return isinstance(error, lacking) or is_out_of_room(error) or is_gpu_fault(error)
