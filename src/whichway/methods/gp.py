"""The evidence of plain Gaussian-process regression (Dhir et al., appendix I.1).

    cause ~ N(0, 1),    effect = f(cause) + N(0, σ²),    f ~ GP(0, a·RBF(ℓ) + v·x·x′)

The evidence is maximised over ℓ, a, v and σ². With one input, a few inducing points reproduce
the RBF kernel to rounding error, so the collapsed bound of Titsias (2009) is the exact evidence,
at a cost that is linear in the rows.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from whichway.base.column import Array
from whichway.base.notes import Note
from whichway.methods.contract import Factorised
from whichway.methods.terms import Fit, Term

_NOISE_RANGE = (1e-6, 2.0)  # the GPLVM's floor; a standardised column needs no more than 1
_VARIANCE_RANGE = (1e-8, 1e4)  # of a; any higher, and rounding error would reach the noise floor
_LOG_BOUNDS = np.log([_VARIANCE_RANGE, _NOISE_RANGE])
# Each length scale's search over (a, σ²) begins at the best of these points.
_AXES = [np.linspace(low, high, 14) for low, high in _LOG_BOUNDS]
_STARTS = np.dstack(np.meshgrid(*_AXES)).reshape(-1, 2)
# From a nearly straight line down to a thousandth of the cause's deviation, in steps of 1.5.
_LADDER = np.log(np.geomspace(30, 1e-3, 26))
_UNEXPLAINED = 1e-12  # the share of the kernel's variance that the inducing points may miss
_USUAL_KNOTS = 200  # past this many, the ladder goes on only while the evidence still rises
_RISE = 1.0  # nats a rung; on pure noise the evidence wanders by less
_NEGLIGIBLE = 1e-3  # nats
_MOST_KNOTS = 800  # past this many, the result is a lower bound
_CANDIDATES = 1_000  # the inducing points are chosen among about this many values, even in rank,
_STRETCHES = 32  # and sparse tails add two for each of this many parts of a length scale
_BLOCK = 4_096  # rows whose features are in memory at once


class Optimum(NamedTuple):
    evidence: float
    knots: int
    length_scale: float
    rbf_variance: float
    linear_variance: float
    noise_variance: float


@dataclass(frozen=True, eq=False)
class Basis:
    """Features φ(x) = L⁻¹ k(knots, x), for which φ(x)ᵀφ(x′) is the unit RBF kernel."""

    length_scale: float
    knots: Array  # (M,)
    factor: Array  # (M, M): L, the Cholesky factor of k(knots, knots)

    @classmethod
    def covering(cls, x: Array, length_scale: float) -> Basis:
        """Pivoted Cholesky: each new knot is the value that the others explain least."""
        values = _candidates(x, length_scale)
        features = np.empty((min(len(values), _MOST_KNOTS), len(values)))
        unexplained, chosen = np.ones(len(values)), []
        for row, feature in enumerate(features):
            knot = int(unexplained.argmax())
            if unexplained[knot] < _UNEXPLAINED:
                break
            covariance = _rbf(values[knot] - values, length_scale)
            covariance -= features[:row, knot] @ features[:row]
            feature[:] = covariance / np.sqrt(unexplained[knot])
            unexplained -= feature**2
            chosen.append(knot)
        return cls(length_scale, values[chosen], features[: len(chosen), chosen].T)

    def features(self, x: Array) -> Array:
        """Shape (M, len(x))."""
        from scipy.linalg import solve_triangular

        covariance = _rbf(x[:, None] - self.knots, self.length_scale).T
        return solve_triangular(self.factor, covariance, lower=True, check_finite=False)

    def gram(self, x: Array, y: Array) -> Array:
        """Σₙ gₙgₙᵀ for gₙ = (φ(xₙ), xₙ, yₙ): all that the evidence needs of the data."""
        gram = np.zeros((len(self.knots) + 2,) * 2)
        for first in range(0, len(x), _BLOCK):
            rows = slice(first, first + _BLOCK)
            stacked = np.vstack([self.features(x[rows]), x[rows], y[rows]])
            gram += stacked @ stacked.T
        return gram


class Regression:
    """The evidence at one length scale. After one eigendecomposition, each value costs O(M)."""

    def __init__(self, x: Array, y: Array, length_scale: float) -> None:
        self.basis = Basis.covering(x, length_scale)
        gram = self.basis.gram(x, y)
        eigenvalues, rotation = np.linalg.eigh(gram[:-2, :-2])
        on_x, on_y = gram[-2:, :-2] @ rotation
        self._rows = len(x)
        self._eigenvalues = np.maximum(eigenvalues, 0)
        self._missed = max(len(x) - np.trace(gram[:-2, :-2]), 0)
        self._products = np.stack([on_x**2, on_x * on_y, on_y**2], axis=1)
        self._totals = np.array([gram[-2, -2], gram[-2, -1], gram[-1, -1]])

    def evidence(self, logs: Array) -> tuple[Array, Array, Array]:
        """At (log a, log σ²), shape (..., 2): the evidence at the best v, its gradient, and v.

        With A = a·ΦΦᵀ + σ²I, write xx, xy and yy for xᵀA⁻¹x, xᵀA⁻¹y and yᵀA⁻¹y. Then

            −2L = N log 2π + log|A| + yy + log(1 + v·xx) − v·xy²/(1 + v·xx) + a·missed/σ²

        which is least at v = max(xy² − xx, 0)/xx². `missed` is the trace term, N − tr ΦᵀΦ.
        """
        noise, ratio = np.exp(logs[..., 1]), np.exp(logs[..., 0] - logs[..., 1])
        signal = ratio[..., None] * self._eigenvalues
        gain = ratio[..., None] / (1 + signal)
        forms = (self._totals - gain @ self._products) / noise[..., None]
        xx, xy, yy = np.moveaxis(forms, -1, 0)
        # Where the RBF part explains x to rounding error, v can add nothing.
        xx = np.maximum(xx, 1e-14 * self._rows / noise)
        linear = np.maximum(xy**2 - xx, 0) / xx**2
        spread = linear / (1 + linear * xx)  # the posterior variance of the slope
        slope = spread * xy
        deviance = self._rows * np.log(2 * np.pi * noise) + np.log1p(signal).sum(-1)
        deviance += yy + np.log1p(linear * xx) - slope * xy + ratio * self._missed

        by_form = np.stack([slope**2 + spread, -2 * slope, np.ones_like(slope)], axis=-1)
        by_ratio = (signal / (1 + signal)).sum(-1) + ratio * self._missed
        by_ratio -= (by_form * (gain / (1 + signal) @ self._products)).sum(-1) / noise
        by_noise = self._rows - (by_form * forms).sum(-1) - by_ratio
        return -deviance / 2, -np.stack([by_ratio, by_noise], axis=-1) / 2, linear

    def maximise(self) -> Optimum:
        from scipy.optimize import minimize

        def loss(logs: Array) -> tuple[Array, Array]:
            value, gradient, _ = self.evidence(logs)
            return -value, -gradient

        start = _STARTS[self.evidence(_STARTS)[0].argmax()]
        logs = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=_LOG_BOUNDS).x
        value, _, linear = self.evidence(logs)
        variance, noise = np.exp(logs)
        knots, length_scale = len(self.basis.knots), self.basis.length_scale
        return Optimum(float(value), knots, length_scale, variance, float(linear), noise)


def fit_regression(x: Array, y: Array) -> Fit:
    """Walk down a ladder of length scales, then refine each peak that could be the highest."""
    from scipy.optimize import minimize_scalar

    found: list[Optimum] = []

    def loss(log_scale: float) -> float:
        found.append(Regression(x, y, float(np.exp(log_scale))).maximise())
        return -found[-1].evidence

    for log_scale in _LADDER:
        record = max((each.evidence for each in found), default=-np.inf)
        rising = -loss(log_scale) > record + _RISE
        if found[-1].knots == _MOST_KNOTS or (found[-1].knots > _USUAL_KNOTS and not rising):
            break
    rungs = list(found)
    for rung in sorted(range(len(rungs)), key=rungs.__getitem__, reverse=True):
        around = slice(max(rung - 1, 0), min(rung + 2, len(rungs)))
        # A peak between rungs is taken to rise no more than the rungs beside it fall.
        hope = 2 * rungs[rung].evidence - min(rungs[around]).evidence - max(found).evidence
        worthwhile = _RISE if rungs[rung].knots > _USUAL_KNOTS else _NEGLIGIBLE
        if rungs[rung] < max(rungs[around]) or hope < worthwhile:
            continue
        between = _LADDER[around].min(), _LADDER[around].max()
        # The evidence is flat at a peak: 0.5% in ℓ costs about a thousandth of a nat.
        minimize_scalar(loss, bounds=between, method="bounded", options={"xatol": 5e-3})

    best = max(found)
    text = f"The fit needs more than {_MOST_KNOTS} inducing points, so its evidence may be too low."
    note = Note("inducing points", text)
    arrays = {"cause": x, "effect": y, "hyperparameters": np.array(best[2:])}
    return Fit(best.evidence, notes=(note,) if best.knots == _MOST_KNOTS else (), arrays=arrays)


def fit_term(term: Term) -> Fit:
    import scipy.linalg  # noqa: F401  # its BLAS must be loaded to be limited

    target = term.target.standardised
    if term.cause is None:  # the same for every standardised column, so it cancels in the score
        return Fit(-0.5 * len(target) * float(np.log(2 * np.pi * np.e)))
    with threadpool_limits(1):  # one thread always sums in one order
        return fit_regression(term.cause.standardised, target)


def density(fit: Fit, causes: Array, effects: Array) -> Array:
    """The posterior predictive density p(effect | cause), shape (causes, effects)."""
    length_scale, rbf_variance, linear_variance, noise = fit.arrays["hyperparameters"]
    x, y = fit.arrays["cause"], fit.arrays["effect"]
    basis = Basis.covering(np.concatenate([x, causes]), length_scale)
    gram = basis.gram(x, y)
    amplitude = np.sqrt(np.append(np.full(len(basis.knots), rbf_variance), linear_variance))
    precision = np.eye(len(amplitude)) + amplitude[:, None] * gram[:-1, :-1] * amplitude / noise
    features = amplitude[:, None] * np.vstack([basis.features(causes), causes])
    weights = np.linalg.solve(precision, features)
    mean = amplitude * gram[-1, :-1] / noise @ weights
    missed = np.maximum(rbf_variance - (features[:-1] ** 2).sum(0), 0)
    variance = (noise + missed + (features * weights).sum(0))[:, None]
    return np.exp(-0.5 * (effects - mean[:, None]) ** 2 / variance) / np.sqrt(2 * np.pi * variance)


def _rbf(distance: Array, length_scale: float) -> Array:
    # Below e⁻¹⁰⁰ nothing changes but the speed: products of such numbers underflow slowly.
    return np.exp(np.maximum(-0.5 * (distance / length_scale) ** 2, -100))


def _candidates(x: Array, length_scale: float) -> Array:
    """The distinct values of x. Of many, an even share, and both ends of each short stretch."""
    values = np.unique(x)
    stretch = np.floor(_STRETCHES * values / length_scale)
    kept = (np.diff(stretch, prepend=-np.inf) > 0) | (np.diff(stretch, append=np.inf) > 0)
    kept[:: max(1, len(values) // _CANDIDATES)] = True
    return values[kept]


GP = Factorised(
    name="gp",
    label="Gaussian process",
    assumes="a Gaussian cause; the effect is a smooth function of it plus Gaussian noise",
    version=1,
    fit=lambda terms, settings, run: [fit_term(term) for term in terms],
    density=density,
)
