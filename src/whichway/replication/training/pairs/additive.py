"""Fit two additive logistic regressions, which learn from the real pairs of both collections.

One gives the direction of a real pair. The other, the gate, tells real pairs from the prior's.
"""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from whichway.base.column import Array
from whichway.methods.instant.margin import MARGIN_STATISTICS
from whichway.methods.instant.weights import FOLDS, Singles, with_sizes
from whichway.replication.training.pairs.examples import DRAWN, Examples
from whichway.replication.training.pairs.prior.pairs import FAMILIES

_DIRECTION_SHARES = {
    **{"ordinary": 0.3, "ordinary-varied": 0.2},
    # Columns that are not related still show what an earlier and a later column look like.
    "unrelated": 0.32,
    **{"subsample": 0.1, "other-population": 0.04, "other-precision": 0.04},
}
_REAL_SHARES = {"ordinary": 0.75, "subsample": 0.25}
# Inverse penalties, for weights that sum to 1. A few hundred sources support little more.
_DIRECTION_FREEDOM, _GATE_FREEDOM = 80.0, 100.0
# A real pair's joint shape says less than its columns do, so those statistics are shrunk more.
_JOINT_SCALE = 0.3
_SIZE_BINS = 8
_GATE_DRAWS = 24_000  # several for each real example; more would only take longer


def fit_additive(examples: Examples) -> dict[str, Any]:
    """Their part of `Weights`, from standardised examples: without each fold, and then with all."""
    kept = [examples.fold != fold for fold in range(FOLDS + 1)]
    gates = np.array([_gate(examples.take(rows)) for rows in kept], dtype=np.float32)
    directions = np.array([_direction(examples.take(rows)) for rows in kept], dtype=np.float32)
    return {"additive": directions, "gate": gates[:, :-1], "gate_bias": gates[:, -1]}


def _direction(examples: Examples) -> Array:
    real = examples.take(examples.fold != DRAWN)
    is_margin = np.arange(real.statistics.shape[2]) < MARGIN_STATISTICS
    scale = np.tile(np.where(is_margin, 1, _JOINT_SCALE), 2).astype(np.float32)
    terms = with_sizes(real.statistics) * scale
    # Any mixture of orders gives the same fit.
    truth = np.resize(np.array([1, -1], dtype=np.float32), len(terms))
    inputs = (terms[:, 0] - terms[:, 1]) * truth[:, None]
    model = _fit(inputs, truth, real.weights(_DIRECTION_SHARES), _DIRECTION_FREEDOM, bias=False)
    return model.coef_[0] * scale


def _gate(examples: Examples) -> Array:
    """Its coefficients, and last its bias."""
    is_drawn = examples.fold == DRAWN
    examples = examples.take(~is_drawn | (np.cumsum(is_drawn) <= _GATE_DRAWS))
    real = examples.weights(_REAL_SHARES)
    drawn = examples.weights({name: share for name, (_, share) in FAMILIES.items()})
    # At each number of rows both kinds weigh the same, so that a long table is no less real.
    log_rows = examples.statistics[:, 0, 0]
    size = np.digitize(log_rows, np.histogram_bin_edges(log_rows, _SIZE_BINS)[1:-1])
    drawn *= np.bincount(size, real)[size] / np.maximum(np.bincount(size, drawn)[size], 1e-12)
    inputs = with_sizes(examples.statistics).sum(axis=1)
    model = _fit(inputs, examples.fold != DRAWN, real + drawn, _GATE_FREEDOM, bias=True)
    return np.append(model.coef_, model.intercept_)


def _fit(inputs: Singles, truth: Any, weights: Array, freedom: float, *, bias: bool) -> Any:
    used = weights > 0
    model = LogisticRegression(C=freedom, fit_intercept=bias, solver="newton-cholesky")
    return model.fit(inputs[used].astype(float), truth[used], weights[used] / weights.sum())
