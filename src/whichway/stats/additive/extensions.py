"""Features that a term gets only if its residuals ask for them, by a score test."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from whichway.base.column import Array
from whichway.stats.additive.basis import SMOOTH, Basis
from whichway.stats.additive.ridge import Design

BLOCK_COST = 3.0  # nats for each block of such features
_MAX_PRODUCTS = 3
_PRODUCT_PRIOR = np.outer(*[1 / np.arange(1, SMOOTH + 1) ** 2] * 2).ravel()
_MIN_SQUARE = 2.5  # the mean squared score, 1 by chance, from which high frequencies can pay

Block = tuple[Array, Array]  # features, and the prior variance of each


def products(residuals: Array, smooth: Array) -> list[Block]:
    """For each pair of parents that interact, the products of their smooth features."""
    parents = len(smooth) // SMOOTH
    if parents < 2:
        return []
    weighted = smooth * residuals
    squares = (weighted @ smooth.T) ** 2 / (weighted**2 @ (smooth**2).T + 1e-12)
    # Each product must beat chance by 1 before it counts, as most of the nine are idle.
    excess = np.maximum(squares - 2, 0).reshape(parents, SMOOTH, parents, SMOOTH).sum(axis=(1, 3))
    found = [pair for pair in combinations(range(parents), 2) if excess[pair] > 3 * BLOCK_COST]
    own = smooth.reshape(parents, SMOOTH, -1)
    return [
        ((own[a][:, None] * own[b]).reshape(SMOOTH**2, -1), _PRODUCT_PRIOR)
        for a, b in sorted(found, key=lambda pair: -excess[pair])[:_MAX_PRODUCTS]
    ]


def high_frequency_terms(residuals: Array, bases: Sequence[Basis]) -> list[Block]:
    """For each parent whose curve is too fine for its usual features, the finer ones."""
    probe = (residuals / np.sqrt(residuals @ residuals + 1e-300)).astype(np.float32)
    return [
        (fine.astype(float), np.full(len(fine), 0.01))
        for fine in (each.high_frequency_terms for each in bases)
        if (scores := fine @ probe) @ scores > _MIN_SQUARE * len(scores) + BLOCK_COST
    ]


def extended(design: Design, blocks: Sequence[Block]) -> Design:
    """Each block is a group, with a prior variance of its own."""
    added, prior = (np.concatenate(each) for each in zip(*blocks, strict=True))
    added -= added.mean(axis=1, keepdims=True)
    features = np.concatenate([design.features, added])
    size, gram = len(design.gram), np.empty((len(features),) * 2)
    gram[:size, :size], gram[size:] = design.gram, added @ features.T
    gram[:size, size:] = gram[size:, :size].T
    groups = np.repeat(np.arange(len(blocks)), [len(each) for each, _ in blocks])
    return Design(
        features,
        np.concatenate([design.prior, prior]),
        np.concatenate([design.groups, design.groups[-1] + 1 + groups]),
        gram,
    )
