"""How a column's values and an estimate's figures are shown."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whichway.base.column import Column, Reading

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
        if isinstance(value, str):
            return value
        rounded = float(f"{value:.{digits}g}")
        return f"{rounded:.12g}"

    def arm(self, code: float) -> str:
        """Return an arm's label, after the column's name if it is no word."""
        shown = self.shown(code)
        return shown if shown[:1].isalpha() else f"{self.name} = {shown}"

    @property
    def unit(self) -> str:
        if self.is_date:
            return "day"
        return "step" if self.levels else "unit"


def rounded(figures: Sequence[float], factor: float = 1.0) -> list[str]:
    """Round an estimate, its limits and any further figures alike, each with its sign.

    They keep two digits of the interval's half width.
    """
    numbers = [factor * each for each in figures]
    estimate, low, high = numbers[:3]
    margin = max((high - low) / 2, 1e-5 * abs(estimate)) or 1.0
    if not math.isfinite(margin):
        return [f"{each:+.3g}" for each in numbers]
    decimals = 1 - math.floor(math.log10(margin))
    if decimals > _PLAIN_DIGITS or max(map(abs, numbers)) >= 10**_PLAIN_DIGITS:
        return [f"{each:+.3g}" for each in numbers]
    return [f"{each:+,.{max(decimals, 0)}f}" for each in numbers]


def in_words(names: Sequence[str]) -> str:
    """Return a list such as "age, sex and weight"."""
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} and {names[-1]}"
