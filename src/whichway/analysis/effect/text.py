"""An effect in words. The first line is a sentence for a paper."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whichway.analysis.effect.estimate import Interval, Sizing
from whichway.base.column import Column, Reading

_IN_THE_SENTENCE = 3  # contrasts or covariates; more are listed below it
_PLAIN_DIGITS = 9  # before or after the point; a number that needs more gets an exponent


@dataclass(frozen=True)
class Scale:
    """How a column's values are shown."""

    name: str
    levels: tuple[str, ...] = ()
    is_date: bool = False

    def value(self, code: float) -> str | float:
        """Return a label or a date, or else the number."""
        if not self.levels and not self.is_date:
            return float(code)
        column = Column(self.name, np.array([code]), levels=self.levels)
        return Reading(column, is_date=self.is_date).shown(0)

    def shown(self, code: float, digits: int = 10) -> str:
        value = self.value(code)
        return value if isinstance(value, str) else f"{float(f'{value:.{digits}g}'):.12g}"

    def arm(self, code: float) -> str:
        """Return an arm's label, after the column's name if it is no word."""
        shown = self.shown(code)
        return shown if shown[:1].isalpha() else f"{self.name} = {shown}"

    @property
    def unit(self) -> str:
        return "day" if self.is_date else "step" if self.levels else "unit"


@dataclass(frozen=True, kw_only=True)
class Report:
    sizing: Sizing
    x: Scale
    y: Scale
    event: str | None  # of a yes-or-no outcome: the value whose probability it is
    reasons: dict[str, str]  # for each covariate, from a graph; otherwise they are empty
    from_graph: bool
    open_to_doubt: bool  # whether an open edge would change the estimate
    rows: int

    @property
    def outcome(self) -> str:
        if self.event is None:
            return self.y.name
        return f"the probability of {self.y.name} = {self.event}"

    def headline(self) -> str:
        sizing, x = self.sizing, self.x
        if not sizing.ends:
            change = self._change(sizing.contrasts[0], f"for each additional {x.unit} of {x.name}")
        elif len(sizing.ends) == 1:
            start, end = map(x.shown, sizing.ends[0])
            when = f"when {x.name} is {end} than when it is {start}"
            change = self._change(sizing.contrasts[0], when)
        else:
            return self._of_several_arms()
        return f"On average, {self.outcome} is {change}{self._ending()}"

    def facts(self, notes: Sequence[str]) -> list[tuple[str, str]]:
        sizing, facts = self.sizing, []
        if len(sizing.ends) > _IN_THE_SENTENCE:
            facts += _labelled("arms", self._arms())
        if sizing.arms:
            means = zip(sizing.places, sizing.curve, strict=True)
            shown = [f"{self._level(mean)} with {self.x.arm(arm)}" for arm, mean in means]
            facts.append(("averages", ", ".join(shown)))
        if sizing.modified_by:
            names = ", ".join(sizing.modified_by)
            facts.append(("differs", f"with {names}; the figure is the average over the rows"))
        facts += _labelled("given", self._given())
        facts += _labelled("group", [sizing.groups] * bool(sizing.groups))
        facts += [("trust", self._trust()), ("rows", f"{self.rows:,} used")]
        return facts + _labelled("notes", notes)

    def notes(self) -> list[str]:
        """Return those that follow from the figures themselves."""
        sizing, x, notes = self.sizing, self.x, []
        if sizing.turn is not None:
            where = f"{'peak' if sizing.peaks else 'trough'} near {x.shown(sizing.turn, 3)}"
            advice = "" if sizing.ends else " Look at the curve, or compare two values with --at."
            notes.append(
                f"The curve turns: {self.y.name!r} both rises and falls with {x.name!r}, with a "
                f"{where}, so one slope would mislead.{advice}"
            )
        elif sizing.bends and not sizing.ends:
            notes.append(
                f"The curve bends, so the slope differs along {x.name!r}, and the figure is its "
                "average over the rows. To compare two values, give --at."
            )
        if not self.reasons and not self.from_graph:
            notes.append(
                f"No covariate was given, so this is an association unless {x.name!r} was "
                "randomised. Name its common causes with --given or --graph."
            )
        elif not self.reasons:
            notes.append(
                f"The graph leaves nothing to adjust for. If it lacks a common cause, and "
                f"{x.name!r} was not randomised, this is only an association."
            )
        if len(sizing.ends) > 1:
            notes.append("Each interval holds for its own comparison, and not for all at once.")
        return notes

    def figures(self, interval: Interval) -> str:
        """Return an estimate with its interval, as in "+1.2 (+0.4 to +2.0)"."""
        estimate, low, high = self._numbers(interval)
        return f"{estimate}{self._points} ({low} to {high})"

    def _of_several_arms(self) -> str:
        against = f"Against {self.x.name} = {self.x.shown(self.sizing.ends[0][0])}"
        arms = self._arms()
        if len(arms) > _IN_THE_SENTENCE:
            estimates = [each.estimate for each in self.sizing.contrasts]
            arms = [arms[at] for at in dict.fromkeys([np.argmin(estimates), np.argmax(estimates)])]
            changes = f"between {' and '.join(arms)}"
        else:
            changes = f"{', '.join(arms[:-1])} and {arms[-1]}"
        return f"{against}, {self.outcome} is on average {changes}{self._ending()}"

    def _arms(self) -> list[str]:
        arms = zip(self.sizing.contrasts, self.sizing.ends, strict=True)
        return [self._change(each, f"with {self.x.arm(end)}") for each, (_, end) in arms]

    def _change(self, interval: Interval, when: str) -> str:
        estimate, low, high = self._numbers(interval)
        way = "lower" if interval.estimate < 0 else "higher"
        return f"{estimate[1:]}{self._points} {way} {when} (95% interval {low} to {high})"

    def _ending(self) -> str:
        names = [*self.reasons]
        if len(names) > _IN_THE_SENTENCE:
            names = [f"{len(names)} covariates"]
        given = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
        doubts = ["the curve turns"] * (self.sizing.turn is not None and not self.sizing.ends)
        doubts += ["an open edge of the graph changes this"] * self.open_to_doubt
        return (
            f", adjusted for {given}" * bool(given)
            + f", but {' and '.join(doubts)}" * bool(doubts)
            + "."
        )

    @property
    def _points(self) -> str:
        if self.event is not None:
            return " percentage points"
        return f" {self.y.unit}s" * bool(self.y.levels or self.y.is_date)

    def _numbers(self, interval: Interval) -> list[str]:
        return _rounded([each * (1 if self.event is None else 100) for each in interval])

    def _level(self, mean: Interval) -> str:
        if self.y.is_date:
            return self.y.shown(round(mean.estimate))
        margin = max(each.high - each.low for each in self.sizing.curve) / 2  # one for all arms
        mean = mean._replace(low=mean.estimate - margin, high=mean.estimate + margin)
        return self._numbers(mean)[0].removeprefix("+") + "%" * (self.event is not None)

    def _given(self) -> list[str]:
        by_reason: dict[str, list[str]] = {}
        for name, reason in self.reasons.items():
            by_reason.setdefault(reason, []).append(name)
        return [
            ", ".join(names) + f" ({'each ' * (len(names) > 1)}{reason})" * bool(reason)
            for reason, names in by_reason.items()
        ]

    def _trust(self) -> str:
        found, x, y = self.sizing.sensitivity, self.x.name, self.y.name
        which = "the clearest difference" if len(self.sizing.ends) > 1 else "the effect"
        text = (
            f"To remove {which}, a hidden common cause would have to explain "
            f"{_share(found.to_remove)} of the remaining variance of both {x} and {y}"
        )
        if found.to_doubt:
            text += f", and {_share(found.to_doubt)} to bring 0 into the interval."
        else:
            text = f"The interval includes 0, so the data do not show the sign. {text}."
        if found.of_x is not None and found.of_y is not None:
            text += (
                f" The strongest covariate, {found.strongest}, explains {_share(found.of_x)} "
                f"of {x} and {_share(found.of_y)} of {y}."
            )
        return text


def _labelled(label: str, lines: Sequence[str]) -> list[tuple[str, str]]:
    return [("" if at else label, line) for at, line in enumerate(lines)]


def _share(share: float) -> str:
    return "over 99%" if share > 0.99 else f"{share:.{int(share < 0.1)}%}"


def _rounded(numbers: Sequence[float]) -> list[str]:
    """Round an estimate and its limits alike, to two digits of the interval's half width."""
    estimate, low, high = numbers
    margin = max((high - low) / 2, 1e-5 * abs(estimate)) or 1.0
    decimals = 1 - math.floor(math.log10(margin))
    if decimals > _PLAIN_DIGITS or max(map(abs, numbers)) >= 10**_PLAIN_DIGITS:
        return [f"{each:+.3g}" for each in numbers]
    return [f"{each:+,.{max(decimals, 0)}f}" for each in numbers]
