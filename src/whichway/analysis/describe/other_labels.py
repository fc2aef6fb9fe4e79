"""A label that is not the group, though holding it fixed may change an answer.

It may as well be an effect of the question's columns as their common cause. Only the user knows, so
its answer stands beside the first one, and never in its place.
"""

from collections.abc import Sequence

from whichway.analysis.describe.decisions import flag
from whichway.analysis.describe.groups import labels_most_rows
from whichway.analysis.describe.levels import level_means, ranks_by_name
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column

OTHER_LABEL = "other label"  # the kind of a note
_FALSE_ALARM_RATE = 0.001
_ALIKE = 0.05  # the share of a column's variance between labels, from which it can make a link


def likeliest_label(
    labels: Sequence[Column], sample: Sample, names: Sequence[str]
) -> Column | None:
    """Return the label whose rows are most alike in two of these columns, as a false link needs."""
    targets = list(ranks_by_name([sample[name] for name in names]).values()) if labels else []
    found = []
    for label in filter(labels_most_rows, labels):
        analyses = level_means(label.take(sample.places), targets)
        shares = sorted(1 - each.noise for each in analyses if each.p_value < _FALSE_ALARM_RATE)
        if len(shares) >= 2 and shares[-2] > _ALIKE:
            found.append((round(shares[-2], 9), label.name, label))
    return max(found, key=lambda each: each[:2])[2] if found else None


def advice_on(name: str, option: str) -> str:
    return (
        f"If {name!r} is a common cause, and no effect or step between, give {flag(option, name)}."
    )
