"""What `whichway.effect` returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from whichway.analysis.effect.sizing import Balance, Interval, finite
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
        interval: Its 95% interval as (low, high), or None. A weak instrument's may be infinite.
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
    _warnings: tuple[str, ...] | None = None  # the notes that are not routine; None for all

    @property
    def ratio(self) -> float | None:
        """Of the two adjusted means that `estimate` compares, if y is yes or no or an amount."""
        return self._ratio.estimate if self._ratio else None

    @property
    def ratio_interval(self) -> tuple[float, float] | None:
        return (self._ratio.low, self._ratio.high) if self._ratio else None

    @property
    def contrasts(self) -> pd.DataFrame:
        """A row for each comparison: from, to, estimate, low, high, standard_error, p_value.

        A slope has no from or to. Where y has ratios, ratio, ratio_low and ratio_high follow.
        """
        table = pd.DataFrame(self._contrasts())
        table[["low", "high"]] = [(each.low, each.high) for each in self._report.sizing.contrasts]
        return table

    @property
    def curve(self) -> pd.DataFrame:
        """The average of y if every row had the same x: x, estimate, low, high."""
        sizing = self._report.sizing
        table = pd.DataFrame(sizing.curve)
        table.insert(0, "x", [self._report.x.value(place) for place in sizing.places])
        return table

    @property
    def balance(self) -> pd.DataFrame | None:
        """Each covariate's standardised difference between two arms: covariate, before, after."""
        balance = self._report.sizing.balance
        return None if balance is None else pd.DataFrame(balance, columns=Balance._fields)

    def to_dict(self) -> dict[str, Any]:
        """The answer and how it was reached, as plain Python values. `--json` prints this."""
        report, sizing = self._report, self._report.sizing
        main = sizing.contrasts[-1] if self.interval else None
        places = [report.x.value(place) for place in sizing.places]
        arms = zip(places, sizing.counts.tolist(), strict=True) if sizing.arms else ()
        return {
            "estimate": self.estimate,
            "interval": [finite(end) for end in self.interval] if self.interval else None,
            "standard_error": main.standard_error if main else None,
            "p_value": main.p_value if main else None,
            "ratio": self.ratio,
            "ratio_interval": list(self.ratio_interval) if self.ratio_interval else None,
            "sentence": report.headline(),
            "among": sizing.among,
            "contrasts": self._contrasts(),
            "curve": [{"x": x, **y.as_dict()} for x, y in zip(places, sizing.curve, strict=True)],
            "turns": sizing.turn is not None,
            "sensitivity": sizing.sensitivity._asdict() if sizing.sensitivity else None,
            "balance": None if sizing.balance is None else [b._asdict() for b in sizing.balance],
            **self._designs(),
            "alternatives": self._alternatives,
            "notes": list(self.notes),
            "x": report.x.name,
            "y": report.y.name,
            "given": list(self.given),
            "group": self._group,
            "rows": report.rows,
            "arms": [{"x": arm, "rows": rows} for arm, rows in arms],
            "seed": self._seed,
            "version": self._version,
        }

    def text(self, verbose: bool = False) -> str:
        """What printing shows. `verbose` adds the routine notes, such as how labels were coded."""
        notes = self.notes if verbose else self._shown_notes
        return facts_as_text(self._report.headline(), self._report.facts(notes))

    def plot(self) -> Figure:
        """The figure of `--plot`. A notebook shows it, and `savefig` writes it."""
        from whichway.analysis.effect.picture import draw

        return draw(self._report, self._shown_notes)

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return facts_as_html(self._report.headline(), self._report.facts(self._shown_notes))

    @property
    def _shown_notes(self) -> list[str]:
        return self.notes if self._warnings is None else list(self._warnings)

    @property
    def _ratio(self) -> Interval | None:
        ratios = self._report.sizing.ratios
        return ratios[-1] if ratios and self.interval else None

    def _contrasts(self) -> list[dict[str, Any]]:
        sizing, x = self._report.sizing, self._report.x
        ends: list[Any] = [map(x.value, each) for each in sizing.ends] or [(None, None)]
        contrasts = [
            {"from": start, "to": end, **contrast.as_dict()}
            for (start, end), contrast in zip(ends, sizing.contrasts, strict=True)
        ]
        for contrast, ratio in zip(contrasts, sizing.ratios, strict=False):
            contrast.update(ratio=ratio.estimate, ratio_low=ratio.low, ratio_high=ratio.high)
        return contrasts

    def _designs(self) -> dict[str, Any]:
        sizing = self._report.sizing
        designs = {
            "line": sizing.line,
            "by": sizing.subgroups,
            "since_start": sizing.since_start,
            "instruments": sizing.instruments,
            "survival": sizing.survival,
            "held_fixed": sizing.held_fixed,
        }
        return {name: design.as_dict() if design else None for name, design in designs.items()}
