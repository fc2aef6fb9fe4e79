"""Answer a question under each reading of a doubtful guess, and stop if the answers differ."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from whichway.analysis.describe.codes import Code, holds
from whichway.analysis.describe.decisions import MAYBE_LABELS, MISSING_CODE, TIME, flag
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.describe.missing import code_flag, written
from whichway.base.errors import InputError, listed

Answer = TypeVar("Answer")
_NAMED = 3  # columns; `whichway describe` lists them all


def doubtful_codes(described: DescribedTable, names: Iterable[str]) -> dict[str, tuple[Code, ...]]:
    """Return the numbers that may be codes, for each of these columns that has any."""
    found = {}
    for name in names:
        with suppress(InputError):  # the question itself reports a column that cannot be read
            if name not in described.group_names and described.codes(name).doubtful:
                found[name] = described.codes(name).doubtful
    return found


def settled(
    described: DescribedTable,
    names: Iterable[str],
    answer: Callable[[DescribedTable], Answer],
    differs: Callable[[Answer, Answer], bool],
    summary: Callable[[Answer], str],
    *,
    trend_matters: Callable[[Answer, Answer], bool] | None = None,
) -> Answer:
    """Return the answer for the table as it is, unless a doubtful guess would change it.

    Args:
        names: The columns whose codes count.
        answer: Answers the question for one reading of the table.
        differs: Whether the answer as it is and that under the other reading differ.
        summary: An answer in a few words, for the message.
        trend_matters: Like `differs`, for a doubtful time. Without it, no trend is tried.

    Raises:
        InputError: They differ. The message has each reading's answer and its flags.
    """
    as_it_is = answer(described)
    doubts = []
    if codes := doubtful_codes(described, names):
        doubts.append((MISSING_CODE, differs, partial(_on_codes, described, codes)))
    if covariates := _doubtful_labels(described):
        doubts.append((MAYBE_LABELS, differs, partial(_on_labels, covariates)))
    if trend_matters and described.doubtful_time:
        doubts.append((TIME, trend_matters, partial(_on_time, described.doubtful_time)))
    for kind, matters, question in doubts:
        try:
            other = answer(replace(described, supposed=kind))
        except InputError:  # the rows cannot bear that reading, so it is not theirs
            continue
        if matters(as_it_is, other):
            raise InputError(question(summary(as_it_is), summary(other)))
    return as_it_is


def _doubtful_labels(described: DescribedTable) -> list[str]:
    """Return the covariates whose numbers may be names."""
    found = []
    for name in sorted(described.given - set(described.group_names)):
        _, decisions = described.typed(described.column(name))
        if any(each.basis == "doubtful" for each in decisions):
            found.append(name)
    return found


def _on_labels(names: list[str], as_amounts: str, as_labels: str) -> str:
    numeric = " ".join(flag("numeric", name) for name in names)
    nominal = " ".join(flag("nominal", name) for name in names)
    return (
        f"the numbers in {listed(names)} could be amounts or names, and the answer depends on it. "
        f"As amounts ({numeric}): {as_amounts}. As names ({nominal}): {as_labels}. "
        f"In Python, give numeric={names!r}, or make the column a category"
    )


def _on_time(name: str, plain: str, with_trend: str) -> str:
    return (
        f"column {name!r} could be the time of a series, or something that x can change, and the "
        f"answer depends on it. Without a trend (--time none): {plain}. With one "
        f"({flag('given', name)}): {with_trend}. In Python, give time=False or given=[{name!r}]"
    )


def _on_codes(
    described: DescribedTable, doubts: dict[str, tuple[Code, ...]], kept: str, dropped: str
) -> str:
    shown = dict(list(doubts.items())[:_NAMED])
    facts = []
    for name, codes in shown.items():
        rows = sum(holds(described.column(name), code).sum() for code in codes)
        facts.append(f"{name!r} holds {' and '.join(map(written, codes))} in {rows:,} of its rows")
    keep = " ".join(code_flag(name) for name in shown)
    drop = " ".join(code_flag(name, code) for name, codes in shown.items() for code in codes)
    if len(doubts) > len(shown):
        facts.append(f"{len(doubts) - len(shown):,} more are listed by `whichway describe`")
        keep, drop = "--missing none", f"{drop} ..."
    name, codes = next(iter(shown.items()))
    return (
        f"column {', and '.join(facts)}, which could be a value or a code for missing, and the "
        f"answer depends on it. As a value ({keep}): {kept}. As missing ({drop}): {dropped}. "
        f"In Python, give missing={{{name!r}: []}} or "
        f"missing={{{name!r}: [{', '.join(map(written, codes))}]}}"
    )
