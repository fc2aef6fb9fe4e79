"""A censored time (`--event`). The outcome becomes the time lived up to `--until`.

Each row gets its pseudo-value of that restricted mean (Andersen and Perme, 2010): the Kaplan–Meier
estimate of its arm, plus the row's influence on it. Without censoring, that is the row's own time.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from whichway.analysis.describe.decisions import flag
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.describe.name_hints import words
from whichway.analysis.effect.at import code_among
from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.question import Question
from whichway.analysis.effect.scale import Scale
from whichway.analysis.effect.sizing import Survival
from whichway.base.column import Array, Column, folded
from whichway.base.errors import InputError, listed
from whichway.base.notes import Note

_AT_RISK = 0.1  # of each arm's rows; later, too few are left to tell how many survive
_DRAWN_TIMES = 60
_NO_AND_YES = ({"0", "1"}, {"no", "yes"}, {"n", "y"}, {"false", "true"})
_YES = {"1", "yes", "y", "true"}
_DURATION = {"time", "survival", "surv", "duration", "followup", "follow", "tenure", "os", "pfs"}
_UNITS = {"days", "day", "weeks", "week", "months", "month", "years"}
_CENSORING = {"censored", "censor", "cens", "cnsr", "censoring", "alive"}
_STATUS = {"status", "event", "death", "died", "dead", "fustat", "delta", "churned", *_CENSORING}
_BESIDE_STATUS = {"vital", "is", "observed", "indicator", "flag", *_DURATION}
_STATES = {"death", "died", "dead", "deceased", "living", "event", "no", "yes", *_CENSORING}


def ask_for_event(described: DescribedTable, question: Question) -> None:
    """Stop if y is named like a duration, and another column like the status at its end."""
    if question.event is not None or not _is_named_like_a_duration(question.y):
        return
    y = described.column(question.y)
    if y.levels or described.table.find(question.y).is_date or (y.values < 0).any():
        return
    used = {name for _, name in question.roles} | {*question.given, *question.subgroups}
    statuses = [column for column in described.others(used) if _is_a_status(column)]
    if not statuses:
        return
    status = min(statuses, key=lambda column: column.name)
    wanted = status.name if _says_which(status) else f"{status.name}=VALUE"
    raise InputError(
        f"{question.y!r} seems to be a time that {status.name!r} marks as ended or censored, and "
        f"its plain average would mislead; give {flag('event', wanted)}, or --event none if no "
        "time is censored"
    )


def _is_named_like_a_duration(name: str) -> bool:
    found = words(name)
    if any(word.endswith("time") and word != "overtime" for word in found):  # dtime, futime
        return True
    return bool(found & _DURATION) or bool(found & _UNITS) and found <= _UNITS | _STATUS | {"to"}


def _is_a_status(column: Column) -> bool:
    """`os_status` is one, and neither `marital status` nor a `status` of single or married is."""
    found = words(column.name)
    if not found & _STATUS or not found <= _STATUS | _BESIDE_STATUS:
        return False
    if not 2 <= len(_codes(column)) <= 3:
        return False
    labels = set().union(*map(words, column.levels))
    return not labels or bool(labels & (_STATES | _YES))


def _codes(column: Column) -> Array:
    return np.unique(column.values[~np.isnan(column.values)])


def _says_which(column: Column) -> bool:
    """Whether 1 or yes is plainly the event. In a column called `censored` it may be either."""
    scale = Scale(column.name, column.levels)
    labels = {folded(scale.shown(code)) for code in _codes(column)}
    return any(labels <= pair for pair in _NO_AND_YES) and not words(column.name) & _CENSORING


def with_events(comparison: Comparison, status: Column, value: Any) -> Comparison:
    scale, codes = Scale(status.name, status.levels), _codes(status)
    labels = [scale.shown(code) for code in codes]
    if value is None:
        if not _says_which(status):
            raise InputError(
                f"say which value of {status.name!r} is the event, with "
                f"{flag('event', f'{status.name}=VALUE')}; it holds {listed(labels, 6)}"
            )
        value = next((label for label in labels if folded(label) in _YES), "1")
    event = code_among(codes, value, scale)
    if event is None:
        raise InputError(
            f"no row has the event {value!s:.40} in {status.name!r}; it holds {listed(labels, 6)}"
        )
    y = comparison.y
    if y.levels or (y.values < 0).any():
        raise InputError(f"with --event, {y.name!r} must be a time: a number that is 0 or more")
    y = replace(y, values=np.where(np.isnan(status.values), np.nan, y.values))
    comparison = replace(comparison, y=y, events=1.0 * (status.values == event))
    if len(codes) > 2:
        text = (
            f"Every value of {status.name!r} but {scale.shown(event)!r} counts as censored. If one "
            "is a competing event, the figure is for a world in which that cannot happen."
        )
        comparison = comparison.noted(Note("competing risks", text, columns=[status.name]))
    return comparison.saying(f"with {status.name} = {scale.shown(event)} as the event")


class TimeLived:
    """The Kaplan–Meier curve of each arm, or of all rows if x is a number."""

    def __init__(self, comparison: Comparison, until: float | None) -> None:
        self._comparison = comparison
        treatment = comparison.treatment
        arms = treatment.codes if treatment.arms else np.zeros(len(comparison), int)
        self._arms = [(arms == arm) & comparison.measured for arm in np.unique(arms)]
        self.until = self._default_until() if until is None else self._checked(until)

    def as_outcome(self) -> Comparison:
        comparison = self._comparison
        assert comparison.events is not None
        if not comparison.events[comparison.y.values < self.until].any():
            raise InputError(f"no event comes before {self.until:g}; give a later --until")
        values = np.full(len(comparison), np.nan)
        for rows in self._arms:
            values[rows] = _KaplanMeier(comparison, rows).pseudo_means(self.until)
        within = "within each arm, " if len(self._arms) > 1 else ""
        text = (
            f"It is assumed that {within}censoring says nothing of the time that was still to "
            "come, and is unrelated to the covariates. Dropping out for ill health breaks that."
        )
        comparison = replace(comparison, y=replace(comparison.y, values=values))
        return comparison.noted(Note("censoring", text, columns=[comparison.y.name]))

    def curves(self, weights: Array, places: np.ndarray) -> Survival:
        """Return the adjusted curves. `weights` give the adjusted means from the rows `places`."""
        comparison = self._comparison
        times = np.linspace(0, self.until, _DRAWN_TIMES + 1)
        alive = np.zeros((len(times), comparison.places.max() + 1))
        for rows in self._arms:
            curve = _KaplanMeier(comparison, rows)
            alive[:, comparison.places[rows]] = [curve.pseudo_shares(time) for time in times]
        shares = np.clip(weights @ alive[:, places].T, 0, 1)
        return Survival(self.until, times, np.minimum.accumulate(shares, axis=1))

    def _default_until(self) -> float:
        """Return the last time at which every arm has a tenth of its rows at risk."""
        comparison, lasts = self._comparison, []
        for rows in self._arms:
            order = np.argsort(-comparison.y.values[rows])
            at_risk = np.cumsum(comparison.copies[rows][order])
            enough = np.searchsorted(at_risk, _AT_RISK * at_risk[-1] * (1 - 1e-12))
            lasts.append(comparison.y.values[rows][order][enough])
        return float(min(lasts))

    def _checked(self, until: float) -> float:
        comparison = self._comparison
        assert comparison.events is not None
        for rows in self._arms:
            last = comparison.y.values[rows].max()
            all_ended = comparison.events[rows & (comparison.y.values == last)].all()
            if until > last and not all_ended:
                raise InputError(
                    f"--until {until:g} is outside the data: "
                    f"{'in one arm, ' if len(self._arms) > 1 else ''}no row was followed beyond "
                    f"{last:g}"
                )
        return until


class _KaplanMeier:
    def __init__(self, comparison: Comparison, rows: np.ndarray) -> None:
        assert comparison.events is not None
        self._events = comparison.events[rows]
        weights = comparison.weights[rows] / comparison.weights[rows].sum()
        self._times, self._own = np.unique(comparison.y.values[rows], return_inverse=True)
        at_risk = np.cumsum(np.bincount(self._own, weights)[::-1])[::-1]
        self._hazards = np.minimum(np.bincount(self._own, weights * self._events) / at_risk, 1)
        self._left = np.maximum(at_risk * (1 - self._hazards), 1e-12)
        self._shares = np.cumprod(1 - self._hazards)  # that survive each time

    def pseudo_means(self, until: float) -> Array:
        starts = np.minimum(self._times, until)
        areas = self._shares * np.diff(starts, append=until)
        later = np.cumsum(areas[::-1])[::-1]
        return starts[0] + later[0] + self._influences(later)

    def pseudo_shares(self, time: float) -> Array:
        passed = self._times <= time
        share = self._shares[passed][-1] if passed.any() else 1.0
        return share + self._influences(share * passed)

    def _influences(self, at_stake: Array) -> Array:
        """Return each row's influence on a figure. So much of it hangs on surviving each time."""
        loss = at_stake / self._left
        expected = np.cumsum(loss * self._hazards)
        return expected[self._own] - self._events * loss[self._own]
