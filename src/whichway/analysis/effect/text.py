"""An effect in words. The first line is a sentence for a paper."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whichway.analysis.effect.scale import Scale, in_words, rounded
from whichway.analysis.effect.sizing import Contrast, Interval, Sizing
from whichway.base.notes import Note

HELD_FIXED = "label held fixed"
_IN_THE_SENTENCE = 3  # contrasts or covariates; more are listed below it
_SMALLEST_P = 0.001
_LOPSIDED = 1.3  # the ratio of an interval's two sides from which a reader would notice

Fact = tuple[str, str]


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
        if self.sizing.survival:
            return f"{self.y.name} up to {self.y.shown(self.sizing.survival.until, 6)}"
        if self.event is None:
            return self.y.name
        return f"the probability of {self.y.name} = {self.event}"

    def headline(self) -> str:
        sizing, x = self.sizing, self.x
        if len(sizing.ends) > 1:
            return self._of_several_arms()
        when = f"for each additional {x.unit} of {x.name}"
        if sizing.ends:
            start, end = map(x.shown, sizing.ends[0])
            when = f"when {x.name} is {end} than when it is {start}"
        change = self._change(sizing.contrasts[0], when)
        return f"{self._opening()}, {self.outcome} is {change}{self._ending()}"

    def facts(self, notes: Sequence[str]) -> list[Fact]:
        sizing = self.sizing
        on_labels = self.notes_on_labels()
        facts = _labelled("but", on_labels)
        if len(sizing.ends) > _IN_THE_SENTENCE:
            facts += _labelled("arms", self._arms())
        facts += _labelled("ratio", self._ratios())
        facts += _labelled("averages", self._averages())
        facts += _labelled("test", self._tests())
        facts += _labelled("line", self._line())
        facts += _labelled("strength", self._strength())
        facts += _labelled("by", self._subgroups())
        if sizing.modified_by:
            names = ", ".join(sizing.modified_by)
            facts.append(("differs", f"with {names}; the figure is the average over the rows"))
        facts += _labelled("given", self._given())
        facts += _labelled("balance", self._balance())
        if sizing.groups:
            facts.append(("group", sizing.groups))
        facts += _labelled("trust", self._trust())
        facts.append(("rows", self._rows()))
        return facts + _labelled("notes", [note for note in notes if note not in on_labels])

    def notes_on_labels(self) -> list[Note]:
        if self.sizing.held_fixed is None:
            return []
        label, contrasts = self.sizing.held_fixed
        figures = ", ".join(map(self.figures, contrasts))
        text = (
            f"With {label!r} held fixed, it is {figures}. If {label!r} comes before "
            f"{self.x.name!r}, that is the better answer: name it with --given or --group."
        )
        return [Note(HELD_FIXED, text, columns=[label])]

    def notes(self) -> list[Note]:
        """Return those that follow from the figures themselves."""
        sizing, x, notes = self.sizing, self.x.name, []
        if sizing.turn is not None:
            where = f"{'peak' if sizing.peaks else 'trough'} near {self.x.shown(sizing.turn, 3)}"
            text = (
                f"The curve turns: {self.y.name!r} both rises and falls with {x!r}, with a "
                f"{where}, so one slope would mislead."
            )
            if not sizing.ends:
                text += " Look at the curve, or compare two values with --at."
            notes.append(Note("curve turns", text))
        elif sizing.bends and not sizing.ends:
            text = (
                f"The curve bends, so the slope differs along {x!r}, and the figure is its "
                "average over the rows. To compare two values, give --at."
            )
            notes.append(Note("curve bends", text))
        if not self.reasons and not sizing.instruments and not sizing.since_start:
            notes.append(Note("association", self._on_no_covariate()))
        if len(sizing.ends) > 1:
            text = "Each interval holds for its own comparison, and not for all at once."
            notes.append(Note("several comparisons", text, routine=True))
        return notes

    def figures(self, contrast: Contrast) -> str:
        """Return an estimate with its interval, as in "+1.2 (+0.4 to +2.0)"."""
        estimate, low, high = rounded(contrast[:3], self._factor)
        limits = f"{low} to {high}" if math.isfinite(contrast.low) else "with no bounds"
        return f"{estimate}{self._points} ({limits})"

    def _on_no_covariate(self) -> str:
        x = self.x.name
        if self.from_graph:
            return (
                "The graph leaves nothing to adjust for. If it lacks a common cause, and "
                f"{x!r} was not randomised, this is only an association."
            )
        other = " other" if self.sizing.subgroups else ""
        return (
            f"No{other} covariate was given, so this is an association unless {x!r} was "
            "randomised. Name its common causes with --given or --graph."
        )

    def _opening(self) -> str:
        sizing = self.sizing
        if sizing.instruments:
            names = sizing.instruments.names
            instruments = f"{'instrument' if len(names) == 1 else 'instruments'} {in_words(names)}"
            moves = "it moves" if len(names) == 1 else "they move"
            return f"By the {instruments}, and for those whose {self.x.name} {moves}"
        if sizing.among == "treated":
            return f"On average among the treated rows{self._who_is_treated()}"
        if sizing.among == "overlap":
            return "On average among the rows where the arms overlap"
        return "On average"

    def _who_is_treated(self) -> str:
        sizing, x = self.sizing, self.x
        if sizing.treated is not None:
            return f" ({x.name} = {x.shown(sizing.treated)})"
        assert sizing.base is not None  # only a rollout has several treated arms
        return f" ({x.name} other than {x.shown(sizing.base)})"

    def _ending(self) -> str:
        sizing = self.sizing
        names = [name for name in self.reasons if name not in sizing.fixed]
        if sizing.subgroups and sizing.subgroups.column not in (*names, *sizing.fixed):
            names.append(sizing.subgroups.column)
        if len(names) > _IN_THE_SENTENCE:
            names = [f"{len(names)} covariates"]
        clauses = [f"adjusted for {in_words(names)}"] if names else []
        if sizing.fixed:
            clauses.append(f"with {in_words(sizing.fixed)} held fixed")
        clauses += sizing.clauses
        doubts = []
        if sizing.turn is not None and not sizing.ends:
            doubts.append("the curve turns")
        if self.open_to_doubt:
            doubts.append("an open edge of the graph changes this")
        if doubts:
            clauses.append(f"but {in_words(doubts)}")
        return "".join(f", {clause}" for clause in clauses) + "."

    def _of_several_arms(self) -> str:
        against = f"Against {self.x.name} = {self.x.shown(self.sizing.ends[0][0])}"
        arms = self._arms()
        changes = in_words(arms)
        if len(arms) > _IN_THE_SENTENCE:
            estimates = [each.estimate for each in self.sizing.contrasts]
            changes = f"between {arms[np.argmin(estimates)]} and {arms[np.argmax(estimates)]}"
        return f"{against}, {self.outcome} is on average {changes}{self._ending()}"

    def _arms(self) -> list[str]:
        arms = zip(self.sizing.contrasts, self.sizing.ends, strict=True)
        return [self._change(each, f"with {self.x.arm(end)}") for each, (_, end) in arms]

    def _change(self, contrast: Contrast, when: str) -> str:
        estimate, low, high = rounded(contrast[:3], self._factor)
        way = "lower" if contrast.estimate < 0 else "higher"
        interval = f"95% interval {low} to {high}"
        if not math.isfinite(contrast.low):
            interval = "the 95% interval has no bounds"
        return f"{estimate[1:]}{self._points} {way} {when} ({interval})"

    @property
    def _factor(self) -> float:
        return 1.0 if self.event is None else 100.0

    @property
    def _points(self) -> str:
        if self.event is not None:
            return " percentage points"
        return f" {self.y.unit}s" if self.y.levels or self.y.is_date else ""

    def _for_each_arm(self, lines: list[str]) -> list[str]:
        if len(lines) < 2:
            return lines
        arms = [self.x.arm(end) for _, end in self.sizing.ends]
        return [f"{arm}: {line}" for arm, line in zip(arms, lines, strict=True)]

    def _ratios(self) -> list[str]:
        lines = []
        for ratio in self.sizing.ratios:
            nearest = min(ratio.estimate - ratio.low, ratio.high - ratio.estimate, ratio.low)
            decimals = max(2, -math.floor(math.log10(max(nearest, 1e-6))))
            estimate, low, high = (f"{each:,.{decimals}f}" for each in ratio)
            lines.append(f"{estimate} (95% interval {low} to {high})")
        return self._for_each_arm(lines)

    def _averages(self) -> list[str]:
        sizing = self.sizing
        if not sizing.arms or sizing.instruments:
            return []
        means = zip(sizing.places, sizing.curve, strict=True)
        return [", ".join(f"{self._level(mean)} with {self.x.arm(arm)}" for arm, mean in means)]

    def _level(self, mean: Interval) -> str:
        if self.y.is_date:
            return self.y.shown(round(mean.estimate))
        margin = max(each.high - each.low for each in self.sizing.curve) / 2  # one for all arms
        figures = mean.estimate, mean.estimate - margin, mean.estimate + margin
        level = rounded(figures, self._factor)[0].removeprefix("+")
        return level if self.event is None else f"{level}%"

    def _tests(self) -> list[str]:
        lines = []
        for estimate, _, _, error, p_value in self.sizing.contrasts:
            if error is not None and p_value is not None:
                figures = error, estimate - error, estimate + error
                shown = rounded(figures, self._factor)[0].removeprefix("+")
                lines.append(f"standard error {shown}{self._points}, {_p(p_value)}")
        lines = self._for_each_arm(lines)
        if lines and any(map(_is_lopsided, self.sizing.contrasts)):
            lines.append("The interval and p allow for more than the standard error shows.")
        return lines

    def _line(self) -> list[str]:
        if self.sizing.line is None:
            return []
        return [
            f"If the curve is known to be straight, its slope is {self.figures(self.sizing.line)}. "
            "The interval above also allows for bends that are too faint to detect."
        ]

    def _strength(self) -> list[str]:
        found = self.sizing.instruments
        if found is None:
            return []
        strength = f"{found.strength:,.1f}" if found.strength < 1e6 else "over a million"
        return [
            f"F = {strength} in the first stage. Without an instrument, the estimate is "
            f"{self.figures(found.without)}."
        ]

    def _subgroups(self) -> list[str]:
        found = self.sizing.subgroups
        if found is None:
            return []
        verdict = "differs" if found.p_value < 0.05 else "does not clearly differ"
        lines = [f"The effect {verdict} with {found.column} ({_p(found.p_value)})."]
        for label, rows, contrast in zip(found.labels, found.rows, found.contrasts, strict=True):
            lines.append(f"{label}: {self.figures(contrast)}, in {rows:,} rows")
        return lines

    def _given(self) -> list[str]:
        by_reason: dict[str, list[str]] = {}
        for name, reason in self.reasons.items():
            by_reason.setdefault(reason, []).append(name)
        lines = []
        for reason, names in by_reason.items():
            each = "each " if len(names) > 1 else ""
            lines.append(", ".join(names) + (f" ({each}{reason})" if reason else ""))
        return lines

    def _balance(self) -> list[str]:
        if self.sizing.among == "all" or not self.sizing.balance:
            return []
        before = max(abs(each.before) for each in self.sizing.balance)
        after = max(self.sizing.balance, key=lambda each: abs(each.after))
        return [
            f"The arms differ by up to {before:.2f} standard deviations in a covariate, and by up "
            f"to {abs(after.after):.2f} after weighting, in {after.covariate}."
        ]

    def _trust(self) -> list[str]:
        sizing, x, y = self.sizing, self.x.name, self.y.name
        if all(each.holds_zero for each in sizing.contrasts):
            which = "The" if len(sizing.contrasts) == 1 else "Each"
            return [f"{which} interval includes 0, so the data do not show the sign."]
        if sizing.since_start and sizing.since_start.p_value is not None:
            p_value = _p(sizing.since_start.p_value)
            return [f"A test of parallel trends before the start gives {p_value}."]
        found = sizing.sensitivity
        if found is None:
            return []
        which = "the clearest difference" if len(sizing.ends) > 1 else "the effect"
        text = (
            f"To remove {which}, a hidden common cause would have to explain "
            f"{_share(found.to_remove)} of the remaining variance of both {x} and {y}, and "
            f"{_share(found.to_doubt)} to bring 0 into the interval."
        )
        if found.of_x is not None and found.of_y is not None:
            text += (
                f" The strongest covariate, {found.strongest}, explains {_share(found.of_x)} "
                f"of {x} and {_share(found.of_y)} of {y}."
            )
        return [text]

    def _rows(self) -> str:
        if not self.sizing.arms:
            return f"{self.rows:,} used"
        arms = zip(self.sizing.counts, self.sizing.places, strict=True)
        each = ", ".join(f"{count:,} with {self.x.arm(arm)}" for count, arm in arms)
        return f"{self.rows:,} used: {each}"


def _labelled(label: str, lines: Sequence[str]) -> list[Fact]:
    return [("" if at else label, line) for at, line in enumerate(lines)]


def _is_lopsided(contrast: Contrast) -> bool:
    sides = contrast.estimate - contrast.low, contrast.high - contrast.estimate
    return max(sides) > _LOPSIDED * min(sides)


def _share(share: float) -> str:
    if share > 0.99:
        return "over 99%"
    return f"{share:.1%}" if share < 0.1 else f"{share:.0%}"


def _p(p_value: float) -> str:
    return f"p < {_SMALLEST_P}" if p_value < _SMALLEST_P else f"p = {p_value:.2g}"
