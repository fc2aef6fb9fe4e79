"""Join the evidence of a delay with that within one step, and say which decided."""

import math
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from whichway.analysis.rows.confirmation import is_confirmed
from whichway.analysis.rows.delay_gain import added_gain, past_of, step_gain
from whichway.analysis.rows.periods import is_common, period_means, with_periods
from whichway.analysis.rows.steps import is_step
from whichway.base.pair import MIN_ROWS, Pair
from whichway.methods.contract import Evidence, Verdict
from whichway.methods.instant.verdict import UNDECIDED_BELOW

DRIVES_ABOVE = 3.0  # nats
_LEAST_SCORE = math.log(UNDECIDED_BELOW / (1 - UNDECIDED_BELOW))
_ECHO = "In short groups, the delayed effect alone could explain the link within one step."


def with_delay(pair: Pair, same_step: Evidence) -> Evidence:
    """Join the method's evidence, which is given both columns' past, with that of the delay."""
    if stepped := _with_step(pair, same_step):
        return stepped
    gains, is_echo = _gains(_as_judged(pair))
    if is_echo and same_step.is_directed:
        same_step = _scored(same_step, 0.0, "undecided", (*same_step.notes, _ECHO))
    if same_step.probability is None:  # its score is in nats too
        within, delay = same_step.score, gains[0] - gains[1]
    else:
        within, delay = float(logit(same_step.probability)), _odds(gains[0]) - _odds(gains[1])
    drives = [gain > DRIVES_ABOVE for gain in gains]
    verdict, note = _reading(pair.names, drives, same_step.verdict, within, delay)
    added = ", and ".join(
        f"the past of {cause!r} adds {gain:,.1f} nats to {effect!r}"
        for (cause, effect), gain in zip((pair.names, pair.names[::-1]), gains, strict=True)
    )
    notes = list(same_step.notes)
    if same_step.verdict in ("independent", "undecided"):
        notes[-1] = f"Within one step, the verdict is {same_step.verdict}. {notes[-1]}"
    notes.append(f"{note} Beyond the other covariates, {added}.")
    return _scored(same_step, within + delay, verdict, tuple(notes))


def _with_step(pair: Pair, same_step: Evidence) -> Evidence | None:
    """Return the evidence for a lasting step as the cause, or None if there is no such step.

    A step's own past all but determines it, so the method's comparison has nothing to go on.
    """
    steps = [is_step(column, pair) for column in pair.columns]
    if not any(steps):
        return None
    if all(steps):
        note = "Both columns only change in lasting steps, which are too few to judge by."
        return _scored(same_step, 0.0, "undecided", (note,))
    judged, side = _as_judged(pair), 1 if steps[0] else -1
    step, other = judged.columns[::side]
    gain = max(0.0, step_gain(step, other, judged)) if len(judged) >= MIN_ROWS else 0.0
    if judged.group and added_gain(past_of(other, judged), step, judged) > max(gain, DRIVES_ABOVE):
        return None  # it is rather an outcome, which each subject reaches once
    if judged.group and gain > DRIVES_ABOVE:
        causes = [step, *past_of(step, judged)]
        gain *= is_confirmed(causes, other, judged, strongest=True)
    told = f"{step.name!r} is a lasting step, which adds {gain:,.1f} nats to {other.name!r}"
    if gain <= DRIVES_ABOVE:
        note = f"{told}: too few to tell its effect from a trend or from chance."
        return _scored(same_step, 0.0, "undecided", (note,))
    note = (
        f"The step decided: {told}, beyond that column's past and a trend. Anything else that "
        "changed at the same time would look the same."
    )
    score = gain if same_step.probability is None else _odds(gain) - _odds(0)
    return _scored(same_step, side * score, "x->y" if side > 0 else "y->x", (note,))


def _as_judged(pair: Pair) -> Pair:
    """A column that all groups share has only as much evidence as there are times."""
    common = any(is_common(column, pair) for column in pair.columns)
    return period_means(pair) if common else with_periods(pair)


def _gains(pair: Pair) -> tuple[list[float], bool]:
    """Return what x's past adds to y and y's to x, and whether a same-step link is their echo."""
    if len(pair) < MIN_ROWS:
        return [0.0, 0.0], False
    x, y = pair.columns
    links = [(past_of(x, pair), y), (past_of(y, pair), x)]
    gains = [added_gain(*link, pair) for link in links]
    if not pair.group or max(gains) <= 0:
        return gains, False
    at_once = [([x], y), ([y], x)]
    strongest = max(*gains, *(added_gain(*link, pair) for link in at_once))
    for at, (link, gain) in enumerate(zip(links, gains, strict=True)):
        if gain > 0 and not is_confirmed(*link, pair, strongest=gain == strongest):
            gains[at] = 0.0
    delay_leads = max(gains) == strongest > DRIVES_ABOVE
    is_echo = delay_leads and not any(is_confirmed(*k, pair, strongest=False) for k in at_once)
    return gains, is_echo


def _scored(evidence: Evidence, score: float, verdict: Verdict, notes: tuple[str, ...]) -> Evidence:
    probability = None if evidence.probability is None else float(expit(score))
    return replace(evidence, score=score, verdict=verdict, probability=probability, notes=notes)


def _reading(
    names: tuple[str, str],
    drives: list[bool],
    same_step: Verdict | None,
    within: float,
    delay: float,
) -> tuple[Verdict, str]:
    score = within + delay
    favoured: Verdict = "x->y" if score > 0 else "y->x"
    if all(drives):
        return "undecided", "Each column drives the other, after a delay."
    if not any(drives):
        if same_step in ("independent", "undecided"):
            return same_step, "No delayed effect was found."
        if favoured == same_step and abs(score) >= _LEAST_SCORE:
            return favoured, "The same-step evidence decided: no delayed effect was found."
    elif drives[score < 0] and abs(score) >= _LEAST_SCORE:
        cause, effect = names[:: 1 if score > 0 else -1]
        led = f"{cause!r} comes before {effect!r}"
        if same_step == favoured and abs(within) > abs(delay):
            return favoured, f"The same-step evidence decided, and the delay agrees: {led}."
        return favoured, f"The delay decided: {led}."
    return "undecided", "The delay and the same-step evidence point opposite ways."


def _odds(gain: float) -> float:
    """From nats to log odds, which grow slowly: a hidden cause may reach one column first."""
    return math.log1p(float(np.logaddexp(0, gain)))
