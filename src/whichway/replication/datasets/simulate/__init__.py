"""Generated data sets. Each module has a `VERSION` and `generate(pairs, rows, seed)`.

Raise a module's `VERSION` when its pairs change: the workflow then makes them again.
"""

from collections.abc import Callable
from zlib import crc32

import numpy as np

from whichway.base.column import Array
from whichway.replication.datasets.labelled import LabelledPair

# From a random stream, a number of rows and the pair's kind: its cause and its effect.
Draw = Callable[[np.random.Generator, int, str], tuple[Array, Array]]


def draw_pairs(
    draw: Draw, pairs: int, rows: int, seed: int, *, family: str, kinds: tuple[str, ...] = ("",)
) -> list[LabelledPair]:
    """Pairs 1, 2, ..., with the cause first in the odd ones. Each kind takes two pairs in turn.

    A pair has a random stream of its own, keyed by `seed`, `family` and its number, so it is the
    same however many are asked for. Its kind becomes its `group`.
    """
    drawn = []
    for index in range(pairs):
        kind = kinds[index // 2 % len(kinds)]
        rng = np.random.default_rng([seed, crc32(family.encode()), index])
        cause, effect = draw(rng, rows, kind)
        x, y, truth = (effect, cause, -1) if index % 2 else (cause, effect, 1)
        drawn.append(LabelledPair(str(index + 1), x, y, truth, group=kind))
    return drawn
