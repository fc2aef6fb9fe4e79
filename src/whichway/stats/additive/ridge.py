"""Bayesian linear regression, with a prior variance learnt for each group of features.

    y = Fᵀw + ε,    ε ~ N(0, σ²),    w_j ~ N(0, σ² · prior_j · s_group(j))

The factors s follow MacKay's fixed-point update, so a parent that acts along a straight line pays
nothing for the curve that it does not use.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from whichway.base.column import Array
from whichway.stats.additive.basis import Basis

NOISE_FLOOR = 1e-4  # of the target's variance: keeps an exact formula's evidence finite
_UPDATES = 2  # more change the evidence by about a nat
_SMALLEST = 1e-5  # factor, at which a group has no effect


@dataclass(frozen=True, eq=False)
class Design:
    features: Array  # F, [P, N], centred
    prior: Array  # [P]
    groups: np.ndarray  # [P], numbered from 0
    gram: Array  # FFᵀ

    @cached_property
    def start(self) -> tuple["Posterior", Array]:
        """The posterior before any factor is learnt, and its `determined`. Targets share it."""
        posterior = Posterior(self.gram, 1 / self.prior)
        return posterior, posterior.determined(self.groups)


def design_of(bases: Sequence[Basis], gram: Array | None = None) -> Design:
    features = np.concatenate([each.features for each in bases])
    sizes = [size for each in bases for size in (each.lines, len(each.prior) - each.lines) if size]
    return Design(
        features,
        np.concatenate([each.prior for each in bases]),
        np.repeat(np.arange(len(sizes)), sizes),
        features @ features.T if gram is None else gram,
    )


class Posterior:
    """The weights' covariance (G + Λ)⁻¹, for a Gram matrix G and prior precisions Λ.

    LAPACK is called directly: at this size, the checks of scipy.linalg cost more than the work.
    """

    def __init__(self, gram: Array, precision: Array) -> None:
        matrix = gram.copy()
        matrix.ravel()[:: len(matrix) + 1] += precision
        self.precision = precision
        self._root = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)[0]

    def weights(self, moments: Array) -> Array:
        return lapack.dpotrs(self._root, moments, lower=True)[0]

    def determined(self, groups: np.ndarray) -> np.ndarray:
        """How many of each group's weights the data determine: MacKay's γ."""
        inverse = lapack.dtrtri(self._root, lower=True)[0]
        variances = np.einsum("ij,ij->j", inverse, inverse)
        return np.bincount(groups, 1 - self.precision * variances)

    def occam(self) -> float:
        """½ log det(I + Λ⁻¹G)."""
        return 0.5 * np.log(self._root.diagonal() ** 2 / self.precision).sum()


def regress(
    design: Design,
    target: Array,
    *,
    freedom: int | None = None,
    updates: int = _UPDATES,
    floor: float = NOISE_FLOOR,
) -> tuple[Posterior, Array]:
    """Return the posterior under the learnt prior, and the moments F·target.

    `target` is centred. If it is centred within groups, `freedom` is the rows less the groups.
    """
    moments, total = design.features @ target, target @ target
    posterior, determined = design.start
    for update in range(updates):
        if update:
            determined = posterior.determined(design.groups)
        weights = posterior.weights(moments)
        noise = max(total - weights @ moments, floor * total) / (freedom or len(target))
        size = np.bincount(design.groups, weights**2 / design.prior)
        factors = np.maximum(size / noise / (determined + 1e-12), _SMALLEST)
        posterior = Posterior(design.gram, 1 / (design.prior * factors[design.groups]))
    return posterior, moments
