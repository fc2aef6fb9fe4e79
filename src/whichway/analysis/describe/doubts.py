"""Answer a question under each reading of a doubtful guess, and stop if the answers differ."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from whichway.analysis.describe.codes import holds
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.describe.missing import code_flag, written
from whichway.base.errors import InputError

Answer = TypeVar("Answer")
_NAMED = 3  # columns; `whichway describe` lists them all


def doubtful_codes(described: DescribedTable, names: Iterable[str]) -> dict[str, tuple[float, ...]]:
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
) -> Answer:
    """Return the answer for the table as it is, unless a doubt in these columns would change it.

    Args:
        answer: Answers the question for one reading of the table.
        differs: Whether the answer as it is and that under the other reading differ.
        summary: An answer in a few words, for the message.

    Raises:
        InputError: They differ. The message has each reading's answer and its flags.
    """
    as_it_is = answer(described)
    doubts = doubtful_codes(described, names)
    if not doubts:
        return as_it_is
    try:
        without = answer(replace(described, doubts_as_missing=True))
    except InputError:  # too little would be left, so those numbers are the data
        return as_it_is
    if not differs(as_it_is, without):
        return as_it_is
    raise InputError(_question(described, doubts, summary(as_it_is), summary(without)))


def _question(
    described: DescribedTable, doubts: dict[str, tuple[float, ...]], kept: str, dropped: str
) -> str:
    shown = dict(list(doubts.items())[:_NAMED])
    facts = []
    for name, codes in shown.items():
        rows = sum(holds(described.column(name), code).sum() for code in codes)
        facts.append(f"{name!r} holds {' and '.join(map(written, codes))} in {rows:,} of its rows")
    keep = " ".join(code_flag(name, None) for name in shown)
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
