"""Check the fast engine: GPflow starts from its optimum, with every inducing point free."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from whichway.base.column import Array
from whichway.base.notes import Note
from whichway.methods.contract import FELL_BACK
from whichway.methods.gplvm.core.model import NOISE_FLOOR, w_grid
from whichway.methods.gplvm.engine import run_alone
from whichway.methods.gplvm.optimisation import Optimum
from whichway.methods.gplvm.protocols.checkpoint import Checkpoint
from whichway.methods.gplvm.protocols.closed_form import ROUNDING, ClosedFormTrainer
from whichway.methods.gplvm.protocols.optimise import Breakdown, bfgs
from whichway.methods.gplvm.protocols.restarts import alone_in_tensorflow, traced_trainer
from whichway.methods.gplvm.protocols.settings import PolishSettings
from whichway.methods.gplvm.protocols.starts import Start
from whichway.methods.gplvm.protocols.trainer import Trainer
from whichway.methods.gplvm.search import search_conditional, search_marginal
from whichway.methods.gplvm.settings import Settings
from whichway.methods.gplvm.solution import to_fit
from whichway.methods.terms import Fit, Run, Term

# The first at which GPflow's bound at the start is sound. Each costs N · jitter / 2σ² nats at most.
_JITTERS = (1e-8, 1e-6, 1e-4)
_SAME_START = 2.0  # nats; if its bound is further from ours, GPflow would check another problem
_FLOOR = NOISE_FLOOR * (1 - 1e-9)  # a start may lie on the fast engine's, which GPflow refuses
_LEAST_VARIANCE = 1e-10  # the fast engine switches a kernel off with far less
_FLAT_SCALE = 1e4  # stands for an infinite length scale in x
# The grid in w spans a few length scales, and much further out the linear kernel would overflow.
_FLAT_W_SCALE = 100.0
_KERNEL_STEP = 0.2  # in the log of a kernel's parameter, and in length scales for a point


def polish_terms(terms: Sequence[Term], settings: PolishSettings, run: Run) -> list[Fit]:
    return [_polished(term, settings, run) for term in terms]


def _polished(term: Term, settings: PolishSettings, run: Run) -> Fit:
    effect = term.target.standardised
    cause = term.cause.standardised if term.cause else None
    optimum = run_alone(search_marginal(effect, Settings()))
    if cause is not None:
        optimum = run_alone(search_conditional(cause, effect, to_fit(optimum), Settings()))
    start, variances = _start_at(optimum, effect, cause)
    points, inputs = start.inducing_points.shape
    with alone_in_tensorflow():
        for jitter in _JITTERS:
            trainer = traced_trainer(ClosedFormTrainer, inputs, points, jitter, _FLOOR, run.device)
            trainer.load(effect, cause, start, variances)
            try:
                if abs(trainer.bound(trainer.position())[0] - optimum.value) > _SAME_START:
                    continue
                fit = _climb(trainer, len(effect), settings)
            except Breakdown:
                continue
            return replace(fit, arrays={**fit.arrays, "jitter": np.array(jitter)})
    text = "rounding error or its jitter swamps GPflow's bound, so the fast engine's was kept."
    return Fit(optimum.value, converged=False, notes=(Note(FELL_BACK, text),))


def _start_at(optimum: Optimum, effect: Array, cause: Array | None) -> tuple[Start, Array]:
    """The optimum in GPflow's terms, with a q(w) for each row, and its two kernels' variances."""
    rows, (hyper, mean, log_variance, _) = optimum.term, optimum.parameters
    if hyper.log_w_scale > np.log(_FLAT_W_SCALE):
        hyper = hyper._replace(log_w_scale=np.log(_FLAT_W_SCALE), grid_centre=0.0)
    grid = w_grid(hyper, optimum.w_points)
    scales = np.minimum(np.exp([hyper.log_x_scale, hyper.log_w_scale]), _FLAT_SCALE)
    if cause is None:
        place, points, scales = np.searchsorted(rows.y, effect), grid[:, None], scales[1:]
    elif len(rows.knots) > 1:
        place = np.searchsorted(rows.x + 1j * rows.y, cause + 1j * effect)
        points = np.array([(x, w) for x in rows.knots for w in grid])
    else:  # it imitates the marginal, and GPflow needs one more point for the line in x
        place, scales = np.searchsorted(rows.y, effect), np.array([_FLAT_SCALE, scales[1]])
        points = np.array([*((0.0, w) for w in grid), (1.0, 0.0)])
    noise = float(optimum.byproducts.noise)
    start = Start(noise, scales[None], points, mean[place], np.exp(log_variance[place]))
    variances = np.exp([hyper.log_rbf_variance, hyper.log_linear_variance])
    return start, np.maximum(variances, _LEAST_VARIANCE)


def _climb(trainer: Trainer, rows: int, settings: PolishSettings) -> Fit:
    """Legs of L-BFGS, each in units that suit the point where it begins."""
    position = trainer.position()
    first = value = trainer.bound(position)[0]
    converged = False
    for steps in range(0, settings.max_steps, settings.leg_steps):
        leg = min(settings.leg_steps, settings.max_steps - steps)
        before = value
        position, value = _leg(trainer, position, value, leg, rows)
        converged = value - before < settings.tolerance
        if converged:
            break
    arrays = {**trainer.fitted(position), "start_bound": np.array(first)}
    return Fit(value, converged=converged, arrays=arrays)


def _leg(
    trainer: Trainer, origin: Array, value: float, steps: int, rows: int
) -> tuple[Array, float]:
    units = _units(trainer, origin, rows)

    def scaled_bound(scaled: Array) -> tuple[float, Array]:
        found, gradient = trainer.bound(units * scaled)
        return found, units * gradient

    end, value, _ = bfgs(scaled_bound, origin / units, value, steps, ROUNDING * rows, Checkpoint())
    return units * end, value


def _units(trainer: Trainer, position: Array, rows: int) -> Array:
    """For each unconstrained parameter, a change that costs about half a nat near an optimum."""
    fitted, model = trainer.fitted(position), trainer.model
    point_units = _KERNEL_STEP * np.minimum(fitted["length_scales"][0], 1.0)
    units = []
    for parameter in model.trainable_parameters:
        free = parameter.unconstrained_variable.numpy()
        if parameter is model.rows.mean:
            units.append(np.sqrt(fitted["latent_variance"]))
        elif parameter is model.inducing_variable.Z:
            units.append(np.broadcast_to(point_units, free.shape))
        else:
            in_logs = _KERNEL_STEP
            if parameter is model.rows.variance:
                in_logs = np.sqrt(2)
            elif parameter is model.likelihood.variance:
                in_logs = np.sqrt(2 / rows)
            units.append(in_logs * np.logaddexp(0, free) / expit(free))  # through the softplus
    return np.concatenate([np.ravel(each) for each in units])
