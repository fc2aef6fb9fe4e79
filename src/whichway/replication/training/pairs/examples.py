"""Training examples: the statistics of pairs whose first column is the cause."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from whichway.base.column import Array
from whichway.base.outliers import without_outliers
from whichway.base.pair import MIN_ROWS, Pair
from whichway.methods.instant.comparison import BLOCK_ROWS
from whichway.methods.instant.statistics import both_directions
from whichway.methods.instant.weights import Singles, fold_of
from whichway.replication.training.pairs.prior.chance import one_of
from whichway.replication.training.pairs.prior.pairs import FAMILIES
from whichway.replication.training.pairs.prior.variants import (
    VARIANTS,
    Columns,
    other_population,
    other_precision,
    subsample,
)

DRAWN = -1  # the fold of a draw from the prior, which every learner may see
_DRAWS = 8000  # in one part, which also has one variant of each kind for each real pair
# Few sizes, so that pairs can share a batch. Small tables get less weight, as they teach less.
_SIZES = np.geomspace(MIN_ROWS, BLOCK_ROWS, 28).round().astype(int)
_SIZE_WEIGHTS = np.select([_SIZES < 60, _SIZES < BLOCK_ROWS], [0.35, 1], 2.5)
_ORDINARY_VARIANTS = {subsample: 2, other_population: 1, other_precision: 1}
_SMALL_SHARE = 0.2  # of an ordinary pair's variants, which may have as few rows as any draw has
_BATCH_VALUES = 8000  # more than this leave the processor's cache


class Examples(NamedTuple):
    statistics: Singles  # (examples, 2, statistics)
    source: NDArray[np.str_]  # a family of the prior, or a kind of variant
    fold: NDArray[np.int_]
    weight: Array  # within its source

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: NDArray[Any]) -> "Examples":
        return Examples(*(each[rows] for each in self))  # type: ignore[arg-type]

    def weights(self, shares: Mapping[str, float]) -> Array:
        """A weight for each example, such that each source has its share in all."""
        weights = np.zeros(len(self.weight))
        for source, share in shares.items():
            own = self.source == source
            weights[own] = share * self.weight[own] / self.weight[own].sum()
        return weights


def draw_examples(real: Sequence[Pair], seed: int, part: int, draws: int = _DRAWS) -> Examples:
    """One of any number of independent parts. `real` pairs have their cause first."""
    rng = np.random.default_rng([seed, part])
    found = []
    for name, (draw, share) in FAMILIES.items():
        for rows in rng.choice(_SIZES, round(share * draws), p=_SIZE_WEIGHTS / _SIZE_WEIGHTS.sum()):
            found.append((_varying(draw, rng, rows), name, DRAWN, 1.0))
    for pair, fold, weight in _weighted(real):
        for name, vary in VARIANTS.items():
            rows = _fewer_rows(rng, len(pair))
            found.append((_varying(vary, rng, *pair.values, rows), name, fold, weight))
    return _examples(found)


def vary_ordinary(
    related: Sequence[Pair], unrelated: Sequence[Pair], seed: int, each: int = 6
) -> Examples:
    """`each` variants of the real tables' pairs of known order, or half as many if unrelated."""
    rng, found = np.random.default_rng([seed, 0]), []
    for pairs, source, count in ((related, "", each), (unrelated, "unrelated", each // 2)):
        for pair, fold, weight in count * _weighted(pairs):
            vary, rows = one_of(rng, _ORDINARY_VARIANTS), _fewer_rows(rng, len(pair))
            if rng.random() < _SMALL_SHARE:
                rows = rng.choice(_SIZES[rows >= _SIZES])
            name = source or ("ordinary" if vary is subsample else "ordinary-varied")
            found.append((_varying(vary, rng, *pair.values, rows), name, fold, weight))
    return _examples(found)


def _weighted(real: Sequence[Pair]) -> list[tuple[Pair, int, float]]:
    """Each pair with its fold and weight. Pairs of one origin are alike, so four count as two."""
    sizes = Counter(pair.origin for pair in real)
    return [(without_outliers(p), fold_of(p.origin), sizes[p.origin] ** -0.5) for p in real]


def _examples(found: Sequence[tuple[Columns, str, int, float]]) -> Examples:
    columns, *labels = zip(*found, strict=True)
    return Examples(_statistics(columns), *map(np.array, labels))


def _varying(draw: Callable[..., Columns], *arguments: Any) -> Columns:
    """Drawn again until neither column is constant."""
    while not np.ptp(columns := draw(*arguments), axis=1).all():
        pass
    return columns


def _fewer_rows(rng: Generator, rows: int) -> int:
    """One of the sizes, from about a third of `rows` up to all of them."""
    sizes = _SIZES[rows >= _SIZES]
    return sizes[-1] if rng.random() < 0.2 else rng.choice(sizes[-8:])


def _statistics(pairs: Sequence[Columns]) -> Singles:
    by_rows = defaultdict(list)
    for number, (cause, _) in enumerate(pairs):
        by_rows[len(cause)].append(number)
    found: dict[int, Array] = {}
    for rows, numbers in by_rows.items():
        for batch in np.array_split(numbers, -(-len(numbers) * rows // _BATCH_VALUES)):
            causes, effects = np.array([pairs[number] for number in batch]).swapaxes(0, 1)
            found.update(zip(batch, both_directions(causes, effects), strict=True))
    return np.array([found[number] for number in range(len(pairs))], dtype=np.float32)
