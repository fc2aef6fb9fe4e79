"""Take a method from a pair to its evidence.

`Evaluator.analyse` runs every stage in one go. The workflow calls `run_stage` in one job for each
stage, and `conclude` on the stored records.
"""

import hashlib
import math
import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace

import numpy as np

from whichway.base.errors import FitError
from whichway.base.pair import Pair
from whichway.methods.contract import (
    BACKWARD,
    FORWARD,
    MARGINALS,
    Bayesian,
    Component,
    Evidence,
    Fit,
    Method,
    Run,
    Scorer,
    Term,
)
from whichway.methods.runtime.process_state import reuse_freed_memory, state_kept
from whichway.run.store import Record

_KEPT_TERMS = 1024  # enough for a screen to come round to each of its columns again


@dataclass(frozen=True, eq=False)
class Analysis:
    evidence: Evidence
    pair: Pair  # as the leading component saw it,
    fits: Mapping[str, Fit]  # and that component's terms


class Evaluator:
    """Knows a term by its content, and fits it once however many pairs and threads ask for it."""

    def __init__(self, method: Method, run: Run) -> None:
        method.require_installed()
        reuse_freed_memory()
        self.method, self.run, self.components = method, run, method.components
        self._fits: OrderedDict[tuple[str, bytes], Future[Fit]] = OrderedDict()
        self._lock = threading.Lock()

    def analyse(self, pair: Pair, after_stage: Callable[[], object] = lambda: None) -> Analysis:
        records: dict[str, list[Record]] = {name: [] for name in self.components}
        seen = {name: each.prepare(pair, self.run) for name, each in self.components.items()}
        for name, done in records.items():
            for stages in self._rounds(self.components[name].stages):
                asked = [(stage, seen[name], fits_of(done)) for stage in stages]
                for record in self._run(self.components[name], asked):
                    if record.status != "ok":
                        raise FitError(record.reason)
                    done.append(record)
                    after_stage()
        lead = next(iter(records))
        return Analysis(conclude(self.method, pair, records), seen[lead], fits_of(records[lead]))

    def run_stage(
        self, name: str, stage: str, pairs: Sequence[Pair], earlier: Sequence[Mapping[str, Fit]]
    ) -> list[Record]:
        """One stage of one component, on pairs that it has prepared, given their marginals."""
        asked = [(stage, *each) for each in zip(pairs, earlier, strict=True)]
        return self._run(self.components[name], asked)

    def _rounds(self, stages: Sequence[str]) -> list[list[str]]:
        """Neither direction needs the other, so spare threads can fit both at once."""
        if self.run.threads > 1 and FORWARD in stages:
            return [*([each] for each in stages if each == MARGINALS), [FORWARD, BACKWARD]]
        return [[each] for each in stages]

    @state_kept()
    def _run(
        self, method: Component, asked: Sequence[tuple[str, Pair, Mapping[str, Fit]]]
    ) -> list[Record]:
        pairs = [pair for _, pair, _ in asked]
        if isinstance(method, Scorer):
            records = [Record(evidence=method.score(p, method.settings, self.run)) for p in pairs]
        else:
            assert isinstance(method, Bayesian)
            wanted = [method.terms(*each) for each in asked]
            fits = iter(self._fit(method, [term for each in wanted for term in each.values()]))
            records = [Record(fits={term: next(fits) for term in each}) for each in wanted]
        return [
            replace(_finite(method, record), rows=len(pair), notes=pair.notes)
            for pair, record in zip(pairs, records, strict=True)
        ]

    def _fit(self, method: Bayesian, terms: Sequence[Term]) -> list[Fit]:
        futures: list[Future[Fit]] = []
        claimed: dict[Future[Fit], Term] = {}
        keys = [(method.name, _content(term, method.any_order)) for term in terms]
        with self._lock:
            for key, term in zip(keys, terms, strict=True):
                future = self._fits.pop(key, None)
                if future is None or (future.done() and future.exception()):
                    claimed[future := Future()] = term
                self._fits[key] = future
                futures.append(future)
            while len(self._fits) > _KEPT_TERMS:
                self._fits.popitem(last=False)
        try:
            fits = method.fit(list(claimed.values()), method.settings, self.run) if claimed else []
            for future, fit in zip(claimed, fits, strict=True):
                future.set_result(fit)
        except BaseException as error:  # or the threads that wait for these would wait for ever
            for future in claimed:
                if not future.done():
                    future.set_exception(error)
            raise
        return [future.result() for future in futures]


def analyse(method: Method, pair: Pair, run: Run) -> Analysis:
    return Evaluator(method, run).analyse(pair)


def conclude(method: Method, pair: Pair, records: Mapping[str, Sequence[Record]]) -> Evidence:
    """The method's evidence and verdict, from the records of all its components' stages."""
    found = {}
    for name, component in method.components.items():
        first = records[name][0]
        fits = fits_of(records[name])
        evidence = component.evidence(fits) if isinstance(component, Bayesian) else first.evidence
        assert evidence is not None
        found[name] = replace(evidence, notes=(*first.notes, *evidence.notes))
    return method.combine(pair, found).decided()


def fits_of(records: Sequence[Record]) -> dict[str, Fit]:
    return {term: fit for record in records for term, fit in record.fits.items()}


def _finite(method: Component, record: Record) -> Record:
    values = {term: fit.value for term, fit in record.fits.items()}
    values |= {"its score": record.evidence.score} if record.evidence else {}
    if broken := [name for name, value in values.items() if not math.isfinite(value)]:
        reason = f"{method.name} found no finite value for {', '.join(broken)}"
        return Record(status="failed", reason=reason)
    return record


def _content(term: Term, any_order: bool) -> bytes:
    digest = hashlib.sha256(b"conditional" if term.cause else b"marginal")
    columns = (term.target, *term.parents, *([term.group] if term.group else []))
    digest.update(b"grouped" if term.group else b"")
    for column in columns:
        # Such a method sorts each pair's rows in its own way, and a marginal must still be shared.
        shared = any_order and len(columns) == 1
        values = np.sort(column.standardised) if shared else column.standardised
        digest.update(column.kind.encode() + values.tobytes())
    return digest.digest()
