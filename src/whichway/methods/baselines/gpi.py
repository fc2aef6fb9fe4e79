"""Gaussian-process inference, GPI-MML (Stegle et al. 2010): effect = f(cause, e), e ~ N(0, 1).

A direction's cost is a code length in nats: the cause's under a mixture of Gaussians, plus the
effect's at the mode of the noise values e and the kernel's three scales θ,

    min over e, θ of  -log N(effect | 0, K + σ²I) - log N(e | 0, I) - log p(θ)
                      + Σ ½ log((s_i² + σ²) / (2πσ²)).

K is a squared-exponential kernel on (cause, e), and s_i = ∂f/∂e is the slope of the posterior mean
at row i. The last term is the paper's information term: the change of variables from e to effect.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from whichway.base.notes import Note
from whichway.base.pair import Array, Pair
from whichway.methods.baselines.mixture_code import code_length
from whichway.methods.baselines.scoring import both_ways, evidence, require_positive
from whichway.methods.contract import Evidence, Run, Scorer

# σ², the finest detail that is coded. One value as the jitter and under the information term's
# log makes that term Laplace's approximation of the integral over e. The fit stiffens as 1/σ².
RESOLUTION = 1e-3
# Gamma priors on the amplitude and the length scales of cause and noise, for standardised data.
# The last is the longest, as a bend in e lets f place single rows on flat steps.
_PRIOR_SHAPES = np.array([2.0, 2.0, 8.0])
_PRIOR_SCALES = np.array([2.0, 1.0, 1.0])
_BARRIER = 1 / RESOLUTION  # f must rise with e: a slope of -σ costs half a nat
_LOG_BOUND = 5.0  # on log θ, far outside the priors: K + σ²I then always factorises
_TOLERANCE = 1e-6  # relative gain of a step: about 1e-4 nats
_START_LENGTHS = np.geomspace(0.15, 4.8, 6)
_START_NOISES = np.geomspace(RESOLUTION, 1, 16)


@dataclass(frozen=True, kw_only=True)
class Settings:
    iterations: int = 200  # of L-BFGS, for each direction

    def __post_init__(self) -> None:
        require_positive("gpi", iterations=self.iterations)


@dataclass(frozen=True, eq=False)
class Mode:
    length: float  # of the code for both columns
    noise: Array  # (n,)
    cut_short: bool


def score(pair: Pair, settings: Settings, run: Run) -> Evidence:
    import scipy.linalg  # noqa: F401  # loads the LAPACK whose threads `both_ways` limits

    forward, backward = both_ways(partial(fit, iterations=settings.iterations), pair)
    limit = f"its limit of {settings.iterations} iterations"
    notes = tuple(
        Note("cut short", f"The fit of {term} stopped at {limit}.")
        for term, mode in (("y|x", forward), ("x|y", backward))
        if mode.cut_short
    )
    return evidence(backward.length - forward.length, notes=notes)


def fit(cause: Array, effect: Array, *, iterations: int) -> Mode:
    from scipy.optimize import minimize

    squares = np.subtract.outer(cause, cause) ** 2
    found = minimize(
        partial(loss, squares=squares, effect=effect, work=np.empty((3, *squares.shape))),
        _additive_start(squares, effect),
        jac=True,
        method="L-BFGS-B",
        bounds=[(-_LOG_BOUND, _LOG_BOUND)] * 3 + [(None, None)] * len(cause),
        options={"maxiter": iterations, "ftol": _TOLERANCE},
    )
    return Mode(code_length(cause, RESOLUTION) + found.fun, found.x[3:], found.nit >= iterations)


def loss(parameters: Array, *, squares: Array, effect: Array, work: Array) -> tuple[float, Array]:
    """The effect's code length, up to a constant of the priors, and its gradient.

    `parameters` is log θ (3), then e (n). `squares` is (n, n): squared distances between causes.
    `work` is (3, n, n) and is overwritten: fresh matrices at each step would double the time.
    """
    from scipy.linalg import lapack

    log_scales, noise = parameters[:3], parameters[3:]
    amplitude, cause_length, noise_length = scales = np.exp(log_scales)
    u, diagonal = noise / noise_length, np.diag_indices(len(noise))
    kernel, covariance, by_log_kernel = work
    np.square(np.subtract.outer(u, u, out=kernel), out=kernel)
    kernel += np.divide(squares, cause_length**2, out=covariance)
    _decay(kernel)
    kernel *= amplitude**2
    covariance[:] = kernel
    covariance[diagonal] += RESOLUTION
    factor, _ = lapack.dpotrf(covariance.T, lower=True, overwrite_a=True)
    alpha, _ = lapack.dpotrs(factor, effect, lower=True)
    fitted = kernel @ alpha
    slopes = (kernel @ (u * alpha) - u * fitted) / noise_length
    falls = np.minimum(slopes, 0)

    data_fit = effect @ alpha / 2 + np.log(factor[diagonal]).sum()
    noise_prior = (noise @ noise + len(u) * np.log(2 * np.pi)) / 2
    scale_prior = np.sum(scales / _PRIOR_SCALES - (_PRIOR_SHAPES - 1) * log_scales)
    information = np.log1p(slopes**2 / RESOLUTION).sum() / 2
    barrier = _BARRIER * falls @ falls / 2

    # Backwards through the above: `by_z` is the derivative of the loss with respect to z.
    by_slopes = slopes / (slopes**2 + RESOLUTION) + _BARRIER * falls
    pull = by_slopes / noise_length
    spread = kernel @ pull
    beta, _ = lapack.dpotrs(factor, u * spread - kernel @ (u * pull), lower=True)
    # K is symmetric, so one triangle of the inverse stands for half of the whole.
    half_inverse, _ = lapack.dpotri(factor, lower=True, overwrite_c=True)
    half_inverse[diagonal] /= 2
    left = np.stack([-alpha / 2 - beta - u * pull, pull], axis=1)
    np.matmul(left, np.stack([alpha, u * alpha]), out=by_log_kernel)
    by_log_kernel += half_inverse.T
    by_log_kernel *= kernel
    totals = by_log_kernel.sum(axis=0) + by_log_kernel.sum(axis=1)
    by_u = by_log_kernel @ u + u @ by_log_kernel - u * totals + alpha * spread - pull * fitted
    by_log_scales = scales / _PRIOR_SCALES - (_PRIOR_SHAPES - 1)
    by_log_scales += [
        totals.sum(),
        np.vdot(by_log_kernel, squares) / cause_length**2,
        -u @ by_u - by_slopes @ slopes,
    ]
    value = data_fit + noise_prior + scale_prior + information + barrier
    return value, np.concatenate([by_log_scales, by_u / noise_length + noise])


def _decay(squares: Array) -> Array:
    """exp(-squares / 2), in place. It stops at 2e-22, as subnormal products are very slow."""
    np.minimum(squares, 100, out=squares)
    squares *= -0.5
    return np.exp(squares, out=squares)


def _additive_start(squares: Array, effect: Array) -> Array:
    """As in the paper, e starts as the standardised residual of a plain GP regression."""
    fits = []
    for length in _START_LENGTHS:
        values, vectors = np.linalg.eigh(_decay(squares / length**2))
        rotated = effect @ vectors
        for variance in _START_NOISES:
            total = values + variance
            misfit = np.sum(rotated**2 / total + np.log(total))
            fits.append((misfit, length, vectors @ (rotated * variance / total)))
    _, length, residual = min(fits, key=lambda each: each[0])
    noise_length = (_PRIOR_SHAPES[2] - 1) * _PRIOR_SCALES[2]  # its prior's mode
    noise = residual / np.sqrt(np.mean(residual**2) + RESOLUTION)
    return np.concatenate([np.log([1.0, length, noise_length]), noise])


GPI = Scorer(
    name="gpi",
    label="GPI",
    assumes="a smooth function of the cause and of noise, and a cause that is a Gaussian mixture",
    version=1,
    settings=Settings(),
    max_rows=300,  # each step costs n³
    score=score,
)
