"""Notice rows that are copies of others, as after a join, and not equal by chance."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichway.analysis.rows.canonical import canonical, canonical_rows
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column
from whichway.base.errors import listed
from whichway.base.levels import levels_of
from whichway.base.notes import Note
from whichway.base.pair import MIN_ROWS, Pair

REPEATED = "repeated rows"  # the kind of a note
_LEAST_SHARE = 0.1  # of the distinct rows; fewer copies change no result
_TIMES_CHANCE = 3.0
_STANDARD_ERRORS = 4.0
_OUTCOME_LEVELS = 10  # with more, two rows of a batch seldom have the same outcome
_MIXED_BATCHES = 0.2  # a share; copies of rows that are fine enough to notice have none


def without_copies(pair: Pair) -> Pair | None:
    """Return the pair with each row once, or None if chance explains its equal rows."""
    kept = _originals(pair.columns, [each for each in (pair.group, pair.time) if each])
    return None if kept is None else pair.take(np.sort(kept))


def each_row_once(sample: Sample, *, ungrouped: bool = False) -> Sample:
    """Return the sample as it is, unless more of its rows are equal than chance explains."""
    order = canonical_rows(sample.columns)
    labels = [each.take(order) for each in (sample.group, sample.time) if each]
    kept = _originals(canonical(sample.columns), labels)
    if kept is None:
        return sample if labels or ungrouped else _in_batches(sample)
    text = (
        f"Rows are repeated: the {len(sample):,} rows are copies of {len(kept):,}, "
        "which count once each."
    )
    return sample.take(np.sort(order[kept])).noted(Note(REPEATED, text))


def _in_batches(sample: Sample) -> Sample:
    """Make a group of rows that are copies but for their outcomes, as the animals of a batch are.

    What belongs to the batch then has only as much evidence as there are batches.
    """
    fine = [each for each in sample.columns if len(np.unique(each.values)) > _OUTCOME_LEVELS]
    if not 2 <= len(fine) < len(sample.columns) or _originals(fine, []) is None:
        return sample
    codes = [np.unique(each.values, return_inverse=True)[1] for each in fine]
    batches, batch = np.unique(codes, axis=1, return_inverse=True)
    if 2 * batches.shape[1] > len(sample):  # most rows are alone, and a group would lose them
        return sample
    names = [each.name for each in fine]
    text = (
        f"Rows with the same {listed(names, 5)} were taken as {batches.shape[1]:,} batches. "
        "To turn this off, give --group none."
    )
    group = Column("batch", batch.ravel().astype(float), "nominal")
    return replace(sample, group=group).noted(Note("batches", text, columns=names))


def _originals(columns: Sequence[Column], labels: Sequence[Column]) -> np.ndarray | None:
    """Return the rows to keep, or None for all. Rows that differ in a label are never copies."""
    codes = np.array([levels_of(each.values).of_row for each in (*columns, *labels)])
    # A hash of each row, which moves by a column's stride when that column goes up one level.
    strides = np.random.default_rng(0).integers(2**63, size=len(codes))
    hashes = strides @ codes
    cells, first, counts = np.unique(hashes, return_index=True, return_counts=True)
    repeated = np.mean(counts > 1)
    if repeated <= _LEAST_SHARE or len(cells) < MIN_ROWS / 2:
        return None
    # By chance, a row falls on another's values about as often as one level beside them.
    beside = max(np.isin(cells + stride, cells).mean() for stride in strides[: len(columns)])
    is_replicated_grid = np.ptp(counts) == 0 and beside > 0.5
    copies = np.gcd.reduce(counts)
    if copies > 1 and len(cells) >= MIN_ROWS and not is_replicated_grid:
        return np.argsort(hashes, kind="stable")[::copies]
    for levels, stride in zip(codes[: len(columns), first], strides, strict=False):
        if levels.max() < _OUTCOME_LEVELS and _varies_within_batches(cells - levels * stride):
            return None
    error = np.sqrt((beside * (1 - beside) + repeated * (1 - repeated)) / len(cells))
    many = repeated > beside + _STANDARD_ERRORS * error
    return first if many and 1 - repeated < (1 - beside) ** _TIMES_CHANCE else None


def _varies_within_batches(batches: np.ndarray) -> bool:
    """Return whether distinct rows often agree in all but one column, as a batch's animals do."""
    return bool(np.mean(np.unique(batches, return_counts=True)[1] > 1) > _MIXED_BATCHES)
