"""Grow extremely randomised trees with scikit-learn. They learn mostly from the real pairs.

Alone, those would teach that the coarser column is the cause. So the forest also sees draws whose
effect is a rating or a count.
"""

from itertools import combinations
from typing import Any

import numpy as np
from sklearn.tree import ExtraTreeRegressor

from whichway.methods.instant.weights import DEPTH, FOLDS, with_differences
from whichway.replication.training.pairs.examples import Examples

_SHARES = {
    **{"subsample": 0.36, "other-population": 0.12, "other-precision": 0.12, "other-scale": 0.06},
    **{"trend": 0.18, "curve": 0.07, "proportional": 0.025, "surveyed": 0.02},
    # With more of these, the forest would be sure that any limited scale is the effect.
    **{"rated": 0.032, "bounded": 0.01},
}
_UNSEEN_FOLDS = 3  # of each tree, which so has about as many origins as a bootstrap would give it
_LEAVES, _FEATURES, _EXAMPLES = 256, 64, 12_000


def grow_forest(examples: Examples, seed: int, rounds: int) -> dict[str, Any]:
    """Its part of `Weights`, from standardised examples: `rounds` trees for any choice of folds."""
    rng, weights = np.random.default_rng(seed), examples.weights(_SHARES)
    choices, trees = list(combinations(range(FOLDS), _UNSEEN_FOLDS)) * rounds, []
    for folds in choices:
        chances = weights * ~np.isin(examples.fold, folds)
        drawn = rng.choice(len(chances), _EXAMPLES, p=chances / chances.sum())
        rows, times = np.unique(drawn, return_counts=True)
        inputs, truth = examples.statistics[rows], rng.choice([-1, 1], len(rows))
        inputs[truth < 0] = inputs[truth < 0, ::-1]
        tree = ExtraTreeRegressor(
            max_depth=DEPTH,
            max_leaf_nodes=_LEAVES,
            max_features=_FEATURES,
            min_samples_leaf=3,
            random_state=rng.integers(2**31),
        )
        trees.append(as_arrays(tree.fit(with_differences(inputs), truth, times)))
    return {
        "tree_unseen": np.array([np.isin(range(FOLDS), folds) for folds in choices]),
        **{name: np.array([tree[name] for tree in trees]) for name in trees[0]},
    }


def as_arrays(fitted: ExtraTreeRegressor) -> dict[str, Any]:
    """Of a tree that was grown best first, which puts a node's two children side by side."""
    tree = fitted.tree_
    split = tree.children_left > 0
    arrays = {
        "feature": (tree.feature * split).astype(np.int16),
        "value": np.where(split, tree.threshold, tree.value.ravel()).astype(np.float32),
        "left": (tree.children_left * split).astype(np.int16),
    }
    return {name: np.pad(each, (0, 2 * _LEAVES - len(each))) for name, each in arrays.items()}
