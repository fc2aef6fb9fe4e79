"""Join the evidence of a delay with that within one step, and say which decided."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from whichway.analysis.rows.confirmation import Panel, echo_levels
from whichway.analysis.rows.delay_gain import added_gain, past_of, step_gain
from whichway.analysis.rows.periods import is_common, period_means, with_periods
from whichway.analysis.rows.serial import SERIAL
from whichway.analysis.rows.steps import is_step_in
from whichway.base.column import Column
from whichway.base.notes import Note, of_kind
from whichway.base.pair import MIN_ROWS, Pair
from whichway.methods.auto.combination import OVERRULED
from whichway.methods.contract import NO_DIRECTION, Evidence, Verdict
from whichway.methods.instant.verdict import UNDECIDED_BELOW
from whichway.stats.additive.regression import bases_of

# Kinds of notes.
DELAY = "delay"  # which evidence decided
SAME_STEP = "same step"  # why there is no direction within one step

_UNDECIDED: Verdict = "undecided"
_FALSE_ALARM_RATE = 0.01
_DRIVES_ABOVE = 3.0  # nats
_LEAST_SCORE = math.log(UNDECIDED_BELOW / (1 - UNDECIDED_BELOW))
_ECHO = Note(
    NO_DIRECTION,
    "In short groups, the delayed effect alone could explain the link within one step.",
)
_OPPOSITE = "The delay and the same-step evidence point opposite ways."


def with_delay(pair: Pair, same_step: Evidence) -> Evidence:
    """Join the method's evidence, which is given both columns' past, with that of the delay."""
    stepped = _with_step(pair, same_step)
    if stepped:
        return stepped
    (forward, backward), is_echo = _gains(_as_judged(pair))
    if is_echo and same_step.is_directed:
        same_step = _scored(same_step, 0.0, "undecided", *same_step.notes, _ECHO)
    if same_step.probability is None:  # its score is in nats too
        within, delay = same_step.score, forward - backward
    else:
        within, delay = float(logit(same_step.probability)), _odds(forward) - _odds(backward)
    x, y = pair.names
    if min(forward, backward) > _DRIVES_ABOVE:
        verdict, text = _UNDECIDED, "Each column drives the other, after a delay."
    elif max(forward, backward) > _DRIVES_ABOVE:
        verdict, text = _with_one_driver(pair.names, same_step.verdict, within, delay)
    else:
        verdict, text = _with_no_driver(same_step.verdict, within + delay)
    text += (
        f" Beyond the other covariates, the past of {x!r} adds {forward:,.1f} nats to {y!r}, "
        f"and the past of {y!r} adds {backward:,.1f} nats to {x!r}."
    )
    notes = _on_one_step(same_step, verdict)
    return _scored(same_step, within + delay, verdict, *notes, Note(DELAY, text))


def _on_one_step(same_step: Evidence, verdict: Verdict) -> list[Note]:
    """Return the method's notes. Why it found no direction matters only if the delay has none."""
    reasons, notes = of_kind(same_step.notes, NO_DIRECTION), []
    for note in same_step.notes:
        if note in reasons:
            text = f"Within one step, the verdict is {same_step.verdict}. {note}"
            note = Note(SAME_STEP, text, routine=verdict != same_step.verdict)
        notes.append(note)
    return notes


def _with_one_driver(
    names: tuple[str, str], same_step: Verdict | None, within: float, delay: float
) -> tuple[Verdict, str]:
    score = within + delay
    if score * delay <= 0 or abs(score) < _LEAST_SCORE:
        return "undecided", _OPPOSITE
    favoured = _direction(score)
    cause, effect = names if score > 0 else names[::-1]
    led = f"{cause!r} comes before {effect!r}"
    if same_step == favoured and abs(within) > abs(delay):
        return favoured, f"The same-step evidence decided, and the delay agrees: {led}."
    return favoured, f"The delay decided: {led}."


def _with_no_driver(same_step: Verdict | None, score: float) -> tuple[Verdict, str]:
    if same_step in ("independent", "undecided"):
        return same_step, "No delayed effect was found."
    if same_step == _direction(score) and abs(score) >= _LEAST_SCORE:
        return _direction(score), "The same-step evidence decided: no delayed effect was found."
    return "undecided", _OPPOSITE


def _with_step(pair: Pair, same_step: Evidence) -> Evidence | None:
    """Return the evidence for a lasting step as the cause, or None if there is no such step.

    A step's own past all but determines it, so the method's comparison has nothing to go on.
    """
    x_steps, y_steps = (is_step_in(pair, column) for column in pair.columns)
    if not x_steps and not y_steps:
        return None
    if x_steps and y_steps:
        text = "Both columns only change in lasting steps, which are too few to judge by."
        return _instead(same_step, 0.0, text)
    judged = _as_judged(pair)
    step, other = judged.columns if x_steps else judged.columns[::-1]
    gain = max(0.0, step_gain(step, other, judged)) if len(judged) >= MIN_ROWS else 0.0
    if judged.group and added_gain(past_of(other, judged), step, judged) > max(gain, _DRIVES_ABOVE):
        return None  # it is rather an outcome, which each subject reaches once
    if judged.group and gain > _DRIVES_ABOVE:
        causes = [step, *past_of(step, judged)]
        if not _is_confirmed(causes, other, judged):
            gain = 0.0
    told = f"{step.name!r} is a lasting step, which adds {gain:,.1f} nats to {other.name!r}"
    if gain <= _DRIVES_ABOVE:
        text = f"{told}: too few to tell its effect from a trend or from chance."
        return _instead(same_step, 0.0, text)
    text = (
        f"The step decided: {told}, beyond that column's past and a trend. Anything else that "
        "changed at the same time would look the same."
    )
    score = gain if same_step.probability is None else _odds(gain) - _odds(0)
    return _instead(same_step, score if x_steps else -score, text)


def _instead(same_step: Evidence, score: float, reason: str) -> Evidence:
    """Return a step's evidence in place of the method's. The notes on the rows still hold."""
    reasons = of_kind(same_step.notes, NO_DIRECTION, SERIAL, OVERRULED)
    kept = [note for note in same_step.notes if note not in reasons]
    verdict = _direction(score) if score else _UNDECIDED
    return _scored(same_step, score, verdict, *kept, Note(DELAY, reason))


def _as_judged(pair: Pair) -> Pair:
    """A column that all groups share has only as much evidence as there are times."""
    common = any(is_common(column, pair) for column in pair.columns)
    return period_means(pair) if common else with_periods(pair)


def _gains(pair: Pair) -> tuple[list[float], bool]:
    """Return what x's past adds to y and y's to x, and whether a same-step link is their echo."""
    if len(pair) < MIN_ROWS:
        return [0.0, 0.0], False
    x, y = pair.columns
    delays = [(past_of(x, pair), y), (past_of(y, pair), x)]
    gains = [added_gain(causes, effect, pair) for causes, effect in delays]
    if not pair.group or max(gains) <= 0:
        return gains, False
    links = [(causes[0], effect) for causes, effect in delays]
    at_once = {(x, y): added_gain([x], y, pair), (y, x): added_gain([y], x, pair)}
    echoes = echo_levels(dict(zip(links, gains, strict=True)) | at_once)
    for at, (causes, effect) in enumerate(delays):
        if gains[at] > 0 and not _is_confirmed(causes, effect, pair, echoes.get(links[at])):
            gains[at] = 0.0
    if max(gains) <= max(_DRIVES_ABOVE, *at_once.values()):
        return gains, False
    holds = any(_is_confirmed([a], b, pair, echoes.get((a, b))) for a, b in at_once)
    return gains, not holds


def _is_confirmed(
    causes: Sequence[Column], effect: Column, pair: Pair, echo_level: float | None = None
) -> bool:
    """Return whether any of the `causes` adds to the effect, beyond the other covariates."""
    assert pair.group
    varying = [each for each in (*pair.columns, *pair.given) if np.ptp(each.values)]
    bases = dict(zip(varying, bases_of(varying), strict=True))
    exogenous = [each for each in pair.given if not each.past_of]
    panel = Panel(
        group=pair.group.values, time=pair.time, exogenous=exogenous, recorded=bases, within=bases
    )
    others = [each for each in pair.given if each in bases and each not in causes]
    # Each lag is tested alone, since the tests look first at a block's leading features.
    level = _FALSE_ALARM_RATE / len(causes)
    echo_level = echo_level and echo_level / len(causes)
    return any(
        panel.confirms((cause, effect), others, level, echo_level)
        for cause in causes
        if cause in bases
    )


def _scored(evidence: Evidence, score: float, verdict: Verdict, *notes: Note) -> Evidence:
    probability = None if evidence.probability is None else float(expit(score))
    return replace(evidence, score=score, verdict=verdict, probability=probability, notes=notes)


def _direction(score: float) -> Verdict:
    return "x->y" if score > 0 else "y->x"


def _odds(gain: float) -> float:
    """From nats to log odds, which grow slowly: a hidden cause may reach one column first."""
    return math.log1p(float(np.logaddexp(0, gain)))
