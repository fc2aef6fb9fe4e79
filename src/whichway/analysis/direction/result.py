"""What `whichway.direction` returns."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from whichway.analysis.direction.show.axis import Axis
from whichway.analysis.direction.show.summary import Summary
from whichway.base.pickling import public
from whichway.methods.contract import Fit, Verdict
from whichway.methods.registry import NAMES, get_method
from whichway.stats.shape import NO_LINK, Link

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, kw_only=True)
class Origin:
    """What printing and drawing need besides the answer. Plain data, so that it can be copied."""

    method: str
    seed: int
    rows: int
    error: float
    x: Axis
    y: Axis
    fits: tuple[Fit, ...]  # of x -> y and y -> x, if the method has a density to draw
    # Later fields need defaults, which stand in when an earlier release's Result is unpickled.
    given: tuple[str, ...] = ()  # the covariates' names
    adjusted: tuple[tuple[Axis, Axis], ...] = ()  # each direction without the covariates' effect
    version: str = "0.1.0"  # of whichway
    resamples: int = 0
    group: str | None = None
    link: Link = NO_LINK
    decisions: tuple[str, ...] = ()  # phrases on what shaped the answer, such as the group
    explained_by: str = ""  # another column of the table, which makes x and y independent
    beside: str = ""  # the note on a label that would change the verdict, which is printed first
    routine: tuple[str, ...] = ()  # the notes that are printed only on request,
    past: tuple[str, ...] = ()  # and the covariates that are


@public
@dataclass(frozen=True, repr=False, kw_only=True)
class Result:
    """The answer for one pair of columns. Printing it explains it.

    Attributes:
        verdict: "x->y", "y->x", "independent" or "undecided".
        score: Positive favours x -> y, and negative y -> x. Its scale is the method's own.
        probability: The calibrated probability of x -> y, or None if the method has none.
        terms: The log evidences behind the score, in nats; empty if the method has none.
        notes: Sentences on what was done to the data, and on anything that went less well.
        stability: The share of random halves of the rows with the same verdict, if any were asked.
    """

    verdict: Verdict
    score: float
    probability: float | None
    terms: dict[str, float]
    notes: list[str]
    stability: float | None = None
    _origin: Origin = field(compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The answer and how it was reached, as plain Python values. `--json` prints this."""
        origin = self._origin
        return {
            **self._answer(),
            "shape": origin.link.shape,
            "x": origin.x.name,
            "y": origin.y.name,
            "given": list(origin.given),
            "group": origin.group,
            "method": origin.method,
            "seed": origin.seed,
            "rows": origin.rows,
            "version": origin.version,
        }

    def plot(self) -> Figure:
        """The figure of `--plot`: the data, the fit in each direction, and the terms.

        A notebook shows it, and its `savefig` method writes it to a file.
        """
        from whichway.analysis.direction.show.picture import draw

        origin = self._origin
        density = get_method(origin.method).lead.density if origin.method in NAMES else None
        densities = [partial(density, fit) for fit in origin.fits] if density else []
        return draw(self._summary(), origin.x, origin.y, densities, origin.adjusted)

    def text(self, verbose: bool = False) -> str:
        """What printing shows. With `verbose`, it has the routine notes too."""
        return self._summary(verbose=verbose).text()

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return self._summary().html()

    def _answer(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "score": self.score,
            "probability": self.probability,
            "terms": dict(self.terms),
            "notes": list(self.notes),
            "stability": self.stability,
        }

    def _summary(self, *, verbose: bool = False) -> Summary:
        origin, answer = self._origin, self._answer()
        given = origin.given
        if not verbose:
            given = tuple(name for name in given if name not in origin.past)
            answer["notes"] = [note for note in self.notes if note not in origin.routine]
        has_sides = origin.method in NAMES and self.terms
        return Summary(
            **answer,
            decisions=origin.decisions,
            beside=origin.beside,
            names=(origin.x.name, origin.y.name),
            given=given,
            explained_by=origin.explained_by,
            group=origin.group,
            link=origin.link,
            resamples=origin.resamples,
            method=origin.method,
            seed=origin.seed,
            rows=origin.rows,
            error=origin.error,
            sides=get_method(origin.method).lead.sides if has_sides else (),
        )
