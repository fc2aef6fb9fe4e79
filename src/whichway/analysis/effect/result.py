"""What `whichway.effect` returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from whichway.analysis.effect.text import Report
from whichway.base.facts import facts_as_html, facts_as_text
from whichway.base.pickling import public

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@public
@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Effect:
    """How much y changes with x. Printing it explains it.

    Attributes:
        estimate: The average slope or difference in y's units, or in probability for a yes-or-no
            y. Of ordered arms it is the last against the first. Several unordered arms have None.
        interval: Its 95% interval as (low, high), or None.
        given: The columns that were adjusted for.
        notes: Sentences on what was done to the data, and on what may mislead.
    """

    estimate: float | None
    interval: tuple[float, float] | None
    given: list[str]
    notes: list[str]
    _report: Report
    _group: str | None
    _alternatives: list[dict[str, Any]]  # the estimates that the graph's open edges allow too
    _seed: int
    _version: str

    @property
    def contrasts(self) -> pd.DataFrame:
        """A row for each comparison: from, to, estimate, low, high. A slope has no from or to."""
        return pd.DataFrame(self._contrasts())

    @property
    def curve(self) -> pd.DataFrame:
        """The average of y if every row had the same x: x, estimate, low, high."""
        return pd.DataFrame(self._curve())

    def to_dict(self) -> dict[str, Any]:
        """The answer and how it was reached, as plain Python values. `--json` prints this."""
        report = self._report
        return {
            "estimate": self.estimate,
            "interval": self.interval and list(self.interval),
            "sentence": report.headline(),
            "contrasts": self._contrasts(),
            "curve": self._curve(),
            "turns": report.sizing.turn is not None,
            "sensitivity": report.sizing.sensitivity._asdict(),
            "alternatives": self._alternatives,
            "notes": list(self.notes),
            "x": report.x.name,
            "y": report.y.name,
            "given": list(self.given),
            "group": self._group,
            "rows": report.rows,
            "seed": self._seed,
            "version": self._version,
        }

    def plot(self) -> Figure:
        """The figure of `--plot`. A notebook shows it, and `savefig` writes it."""
        from whichway.analysis.effect.picture import draw

        return draw(self._report)

    def __repr__(self) -> str:
        return facts_as_text(self._report.headline(), self._report.facts(self.notes))

    def _repr_html_(self) -> str:
        return facts_as_html(self._report.headline(), self._report.facts(self.notes))

    def _contrasts(self) -> list[dict[str, Any]]:
        sizing, x = self._report.sizing, self._report.x
        ends: list[Any] = [map(x.value, each) for each in sizing.ends] or [(None, None)]
        return [
            {"from": start, "to": end, **contrast._asdict()}
            for (start, end), contrast in zip(ends, sizing.contrasts, strict=True)
        ]

    def _curve(self) -> list[dict[str, Any]]:
        sizing, x = self._report.sizing, self._report.x
        points = zip(sizing.places, sizing.curve, strict=True)
        return [{"x": x.value(place), **mean._asdict()} for place, mean in points]
