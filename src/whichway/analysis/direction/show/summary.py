"""A result in words: for a terminal, for a notebook, and for the heading of its picture."""

from dataclasses import dataclass

from whichway.base.facts import facts_as_html, facts_as_text
from whichway.stats.shape import NO_LINK, Link

SCREEN_CAVEAT = (
    "Each pair was judged alone. A verdict does not rule out a common cause or an indirect path "
    "through other columns, so these are leads and not a causal graph."
)
_CAVEAT = "A hidden common cause is not ruled out."
SHAPES = {"rises": "rises", "falls": "falls", "both": "rises and falls"}
# The lowest probability that earns each word.
_STRENGTHS = ((0.95, "strong"), (0.8, "moderate"), (0.0, "weak"))


def in_words(verdict: str, x: str, y: str) -> str:
    return {"x->y": f"{x} -> {y}", "y->x": f"{y} -> {x}"}.get(verdict, verdict)


def for_verdict(score: float, verdict: str) -> float:
    """Return the score of the verdict's own direction, or else that of x -> y."""
    return -score if verdict == "y->x" else score


def percent(probability: float) -> str:
    """Rounded, but never to a certainty."""
    return "over 99%" if probability > 0.99 else f"{probability:.0%}"


def strength(probability: float) -> str:
    """By the probability as it is printed, so that the word and the number agree."""
    return next(word for least, word in _STRENGTHS if round(probability, 2) >= least)


def signed(score: float) -> str:
    if not score:
        return "0"
    return f"{score:+,.1f}" if abs(score) >= 10 else f"{score:+#.3g}"


@dataclass(frozen=True, kw_only=True)
class Summary:
    verdict: str
    score: float
    probability: float | None
    terms: dict[str, float]
    notes: list[str]
    names: tuple[str, str]
    method: str
    seed: int
    rows: int
    error: float
    sides: tuple[tuple[str, ...], ...]  # the terms of x -> y and those of y -> x, if there are any
    given: tuple[str, ...] = ()
    group: str | None = None
    stability: float | None = None
    resamples: int = 0
    link: Link = NO_LINK
    decisions: tuple[str, ...] = ()
    explained_by: str = ""
    beside: str = ""  # one of the notes

    @property
    def directed(self) -> bool:
        return self.verdict in ("x->y", "y->x")

    @property
    def hypotheses(self) -> tuple[str, str]:
        return in_words("x->y", *self.names), in_words("y->x", *self.names)

    @property
    def chance(self) -> float | None:
        """The probability of the direction that the score favours."""
        if self.probability is None:
            return None
        return self.probability if self.score >= 0 else 1 - self.probability

    def headline(self) -> str:
        x, y = self.names
        if self.verdict == "independent":
            answer = f"independent: no dependence was found between {x} and {y}"
        elif self.verdict == "undecided":
            answer = f"undecided: the data do not show a direction between {x} and {y}"
        else:
            answer = in_words(self.verdict, x, y)
        headline = ", ".join([answer, *self.decisions])
        if self.explained_by:
            headline += f"; but {self.explained_by} could explain the link"
        return headline

    def text(self) -> str:
        return facts_as_text(self.headline(), self._facts())

    def html(self) -> str:
        return facts_as_html(self.headline(), self._facts())

    def _facts(self) -> list[tuple[str, str]]:
        facts = [("but", self.beside)] if self.beside else []
        facts += [*self._on_the_link(), *self._on_the_score()]
        if self.given:
            facts.append(("given", ", ".join(self.given)))
        if self.group:
            facts.append(("group", self.group))
        facts.append(("rows", f"{self.rows:,} used"))
        method = f"{self.method}, seed {self.seed}"
        if self.probability is None and self.score:
            method += "; it gives no probability"
        facts.append(("method", method))
        notes = [note for note in self.notes if note != self.beside]
        if self.directed:
            notes.append(_CAVEAT)
        return facts + [("" if at else "notes", note) for at, note in enumerate(notes)]

    def _on_the_link(self) -> list[tuple[str, str]]:
        facts, link = [], self.link
        if self.directed and self.chance is not None:
            chance = f"{percent(self.chance)} for this direction against the reverse"
            facts.append(("evidence", f"{strength(self.chance)}: {chance}"))
        if link.shape:
            facts.append(("shape", f"{link.effect} {SHAPES[link.shape]} with {link.cause}"))
        elif link.cause:
            facts.append(("shape", f"{link.effect} shows no clear rise or fall with {link.cause}"))
        if self.stability is not None:
            halves = f"{self.resamples:,} random {'half' if self.resamples == 1 else 'halves'}"
            facts.append(("stability", f"{self.stability:.0%} of {halves} of the rows agree"))
        return facts

    def _on_the_score(self) -> list[tuple[str, str]]:
        forward, backward = self.hypotheses
        error = f" +/- {self.error:.2g}" if self.error else ""
        sign = f"positive favours {backward if self.verdict == 'y->x' else forward}"
        facts = [("score", f"{signed(for_verdict(self.score, self.verdict))}{error} ({sign})")]
        if not self.sides:
            return facts
        totals = [sum(self.terms[term] for term in side) for side in self.sides]
        facts.append(("fit", f"{totals[0]:,.1f} nats for {forward}"))
        facts.append(("", f"{totals[1]:,.1f} nats for {backward} (higher is better)"))
        lead = totals[0] - totals[1]
        if abs(self.score - lead) >= 0.05:
            difference = signed(for_verdict(lead, self.verdict))
            mixed = f"the score weighs their difference, {difference}, with other evidence"
            facts.append(("", mixed))
        return facts
