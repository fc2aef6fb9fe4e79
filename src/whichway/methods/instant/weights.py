"""The learners that turn statistics into log odds: small networks, a forest, two regressions.

Each was also trained without the real pairs of some folds. A pair from a known origin is scored
only by those that have not seen its fold, so every figure on real pairs is cross-validated.
"""

import zlib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from whichway.base.column import Array

FORMAT = 2  # of weights.npz
FOLDS = 8
DEPTH = 16  # the most splits from a tree's root to a leaf
_CLIP = 4.0  # standard deviations of the prior's draws; beyond them a network would extrapolate

Singles = NDArray[np.float32]


def fold_of(origin: str) -> int:
    return zlib.crc32(origin.encode()) % FOLDS


def standardised(statistics: NDArray[np.floating], mean: Singles, deviation: Singles) -> Singles:
    return np.clip((statistics - mean) / deviation, -_CLIP, _CLIP).astype(np.float32)


def with_differences(inputs: Singles) -> Singles:
    """From (pairs, 2, statistics), what a tree can split on: either direction, or their gap."""
    return np.hstack([inputs[:, 0], inputs[:, 1], inputs[:, 0] - inputs[:, 1]])


def with_sizes(inputs: Singles) -> Singles:
    """The statistics and their absolute values, so that a regression can bend once in each."""
    return np.concatenate([inputs, np.abs(inputs)], axis=-1)


class Outputs(NamedTuple):
    """Log odds for each pair: three of x -> y, and that of its being real and not a draw."""

    network: Array
    forest: Array
    additive: Array
    real: Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Weights:
    mean: Singles  # of each statistic
    deviation: Singles
    # The networks, along the first axis. Each has two hidden layers.
    network_unseen: NDArray[np.bool_]  # (networks, folds)
    first: Singles  # (networks, 2 · statistics, width)
    first_bias: Singles
    second: Singles
    second_bias: Singles
    last: Singles
    # The trees, along the first axis, with their nodes along the second.
    tree_unseen: NDArray[np.bool_]
    feature: NDArray[np.int16]
    value: Singles  # a split's threshold, or a leaf's mean of the truth, which is −1 or 1
    left: NDArray[np.int16]  # the right child follows the left one; a leaf has 0
    # The regressions, along the first axis: without each fold, and last with all of them.
    additive: Singles  # (folds + 1, 2 · statistics)
    gate: Singles
    gate_bias: Singles

    def outputs(self, statistics: Array, origin: str = "") -> Outputs:
        """For `statistics` of shape (pairs, 2, statistics)."""
        inputs = standardised(statistics, self.mean, self.deviation)
        both = np.concatenate([inputs, inputs[:, ::-1]])
        networks, trees = self._networks(both), self._trees(both)
        if origin:
            networks = networks[self.network_unseen[:, fold_of(origin)]]
            trees = trees[self.tree_unseen[:, fold_of(origin)]]
        network, forest = (
            np.subtract(*np.split(each.mean(axis=0, dtype=float), 2)) for each in (networks, trees)
        )
        terms, fit = with_sizes(inputs).astype(float), fold_of(origin) if origin else FOLDS
        return Outputs(
            network=network,
            forest=2 * np.arctanh(0.49 * forest),  # just under 1/2, so that it stays finite
            additive=(terms[:, 0] - terms[:, 1]) @ self.additive[fit],
            real=terms.sum(axis=1) @ self.gate[fit] + self.gate_bias[fit],
        )

    def _networks(self, inputs: Singles) -> Singles:
        hidden = _silu(inputs.reshape(len(inputs), -1) @ self.first + self.first_bias)
        return (_silu(hidden @ self.second + self.second_bias) @ self.last)[..., 0]

    def _trees(self, inputs: Singles) -> Singles:
        table = with_differences(inputs)
        rows = np.arange(0, table.size, table.shape[1])
        roots = np.arange(0, self.left.size, self.left.shape[1])[:, None]
        node = np.repeat(roots, len(table), axis=1)
        for _ in range(DEPTH):
            left = self.left.take(node)
            above = table.take(rows + self.feature.take(node)) > self.value.take(node)
            node = np.where(left > 0, roots + left + above, node)
        return self.value.take(node)

    def save(self, file: Any) -> None:
        """In half precision, which moves no log odds by more than about 0.01."""
        np.savez_compressed(file, format=FORMAT, **_floats_as(np.float16, vars(self)))


def load(file: IO[bytes]) -> Weights:
    with np.load(file) as stored:
        arrays = {name: stored[name] for name in stored.files if name != "format"}
    return Weights(**_floats_as(np.float32, arrays))


@cache
def shipped() -> Weights:
    """weights.npz, which the workflow's target `weights` wrote."""
    with files(__package__).joinpath("weights.npz").open("rb") as file:
        return load(file)


def _floats_as(kind: type, arrays: dict[str, Any]) -> dict[str, Any]:
    return {name: a.astype(kind) if a.dtype.kind == "f" else a for name, a in arrays.items()}


def _silu(values: Singles) -> Singles:
    return values * (1 + np.tanh(values / 2)) / 2
