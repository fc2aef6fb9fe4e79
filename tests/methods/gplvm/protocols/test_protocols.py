import gc
from collections import Counter
from importlib.util import find_spec

import numpy as np
import pytest

gpflow = pytest.importorskip("gpflow")

import tensorflow as tf  # noqa: E402

from whichway.base.errors import FitError, InputError  # noqa: E402
from whichway.base.pair import make_pair  # noqa: E402
from whichway.methods.contract import Run, Term  # noqa: E402
from whichway.methods.gplvm.protocols import restarts, stochastic  # noqa: E402
from whichway.methods.gplvm.protocols.closed_form import ClosedFormTrainer  # noqa: E402
from whichway.methods.gplvm.protocols.method import AUTHORS_CODE, CLOSED_FORM, STOCHASTIC  # noqa: E402
from whichway.methods.gplvm.protocols.models import ClosedFormGPLVM  # noqa: E402
from whichway.methods.gplvm.protocols.stochastic import StochasticTrainer  # noqa: E402
from whichway.replication.datasets.tuebingen import read_tuebingen  # noqa: E402
from whichway.run.evaluator import analyse  # noqa: E402

SMALL = {"inducing_points": 8, "restarts": 1}
CLOSED = CLOSED_FORM.configured({**SMALL, "adam_steps": 10, "bfgs_steps": 5})
SAMPLED = STOCHASTIC.configured({**SMALL, "max_steps": 10, "samples": 2, "batch_size": 16})
PURE_NOISE = -0.5 * np.log(2 * np.pi * np.e)
both = pytest.mark.parametrize("method", [CLOSED, SAMPLED], ids=lambda method: method.name)


def wave(rows=40):
    x, noise = np.random.default_rng(0).normal(size=(2, rows))
    return make_pair(x, np.sin(2 * x) + 0.2 * noise)


def conditional(method, pair, seed=0, **changes):
    method = method.configured(changes)
    return method.fit([Term(*pair.columns[::-1])], method.settings, Run(seed))[0]


def steps_taken(monkeypatch, method, **changes):
    ticks = []
    monkeypatch.setattr(restarts.Progress, "tick", lambda _: ticks.append(1))
    return conditional(method, wave(), **changes), len(ticks)


@pytest.fixture(scope="module")
def tuebingen():
    """The three shortest real pairs."""
    if find_spec("cdt") is None:
        pytest.skip("needs cdt's data file")
    shortest = sorted(read_tuebingen(), key=lambda each: len(each.x))[:3]
    return [make_pair(each.x, each.y) for each in shortest]


@pytest.mark.parametrize("index", range(3))
def test_closed_form_fits_real_pairs(tuebingen, index):
    pair = tuebingen[index]
    method = CLOSED.configured({"adam_steps": 60, "bfgs_steps": 80, "psi": [0.5, 2]})
    terms = analyse(method, pair, Run()).evidence.terms
    # The model can imitate pure noise, or a straight line with noise.
    line = PURE_NOISE - 0.5 * np.log(1 - np.mean(pair.x * pair.y) ** 2)
    for term, reference in {"x": PURE_NOISE, "y": PURE_NOISE, "y|x": line, "x|y": line}.items():
        assert reference - 0.15 < terms[term] / len(pair) < reference + 1.5


@pytest.mark.parametrize("index", range(2))
def test_stochastic_protocol_climbs_on_real_pairs(tuebingen, index):
    pair = tuebingen[index]
    gentle = {"psi": [0.5, 2], "kappa": [1, 2], "latent_variance": 1, "batch_size": 64}
    before, after = (
        analyse(SAMPLED.configured({**gentle, "max_steps": steps}), pair, Run()).evidence
        for steps in (1, 120)
    )
    for term, value in after.terms.items():
        assert value > max(before.terms[term] + 5 * after.error, (PURE_NOISE - 0.25) * len(pair))


def test_the_stored_parameters_give_the_reported_bound():
    pair = wave()
    fit = conditional(CLOSED, pair, restarts=3)
    found = fit.arrays
    rbf, linear = found["kernel_variances"]
    kernel = gpflow.kernels.RBF(rbf, found["length_scales"][0]) + gpflow.kernels.Linear(linear)
    latent = found["latent_mean"], found["latent_variance"]
    model = ClosedFormGPLVM(
        pair.y, pair.x, *latent, found["inducing_points"], kernel, found["noise_variance"]
    )
    assert fit.value == pytest.approx(float(model.elbo()), rel=1e-9)
    assert fit.value == found["restart_bounds"].max()
    assert len(set(found["restart_bounds"])) == 3


@both
def test_a_fit_depends_on_its_seed_and_not_on_earlier_fits(method):
    first = conditional(method, wave(), restarts=2)
    assert conditional(method, wave(), seed=1, restarts=2).value != first.value
    conditional(method, wave(rows=25))
    assert conditional(method, wave(), restarts=2).value == first.value
    assert conditional(method, wave()).value == first.arrays["restart_bounds"][0]


@both
def test_swapping_negates_quietly_and_leaves_gpflow_alone(method, capfd):
    config = gpflow.config.config()
    forward = analyse(method, wave(), Run()).evidence
    assert analyse(method, wave().swapped(), Run()).evidence.score == -forward.score != 0
    assert gpflow.config.config() is config
    assert capfd.readouterr().out == ""


@both
def test_further_fits_leave_no_graph_or_variable_behind(method):
    def alive():
        gc.collect()
        kinds = Counter(map(type, gc.get_objects()))
        return sum(n for kind, n in kinds.items() if issubclass(kind, (tf.Graph, tf.Variable)))

    conditional(method, wave())
    before = alive()
    for rows in (21, 33, 47):
        conditional(method, wave(rows))
    assert alive() == before


def break_starts(monkeypatch, broken):
    """Give some restarts equal inducing points so far out that Kuu is singular despite jitter."""
    draw, count = restarts.draw_start, iter(range(100))

    def draw_start(*arguments):
        start = draw(*arguments)
        if next(count) in broken:
            start.inducing_points[:] = 2.0**40
        return start

    monkeypatch.setattr(restarts, "draw_start", draw_start)


@both
def test_a_failed_factorisation_is_noted_and_skipped(method, monkeypatch):
    sound = conditional(method, wave(), restarts=3)
    break_starts(monkeypatch, {0, 2})
    fit = conditional(method, wave(), restarts=3)
    assert sound.notes == ()
    assert fit.notes[0].startswith("Skipped restart 1, 3 of 3: a Cholesky")
    assert fit.value == sound.arrays["restart_bounds"][1]


@both
def test_all_restarts_failing_is_an_error(method, monkeypatch):
    break_starts(monkeypatch, {0, 1})
    with pytest.raises(FitError, match="every restart failed.*Cholesky"):
        conditional(method, wave(), restarts=2)


def test_a_wild_line_search_does_not_inflate_the_bound():
    """Here an unchecked BFGS can end at tens of millions of nats."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=60)
    pair = make_pair(x, np.sin(2 * x) + 0.2 * rng.normal(size=60))
    fit = conditional(CLOSED, pair, inducing_points=10, adam_steps=150, bfgs_steps=40)
    assert -90 < fit.value < 0


def test_adam_may_be_left_once_pure_noise_is_beaten(monkeypatch):
    changes = {"adam_steps": 400, "bfgs_steps": 0, "psi": [1, 2], "kappa": [2, 3]}
    fit, steps = steps_taken(monkeypatch, CLOSED, leave_adam_early=True, **changes)
    assert steps < 400 and fit.value > PURE_NOISE * 40


def test_stochastic_training_ends_at_a_plateau_or_the_limit(monkeypatch):
    fit, steps = steps_taken(monkeypatch, SAMPLED, max_steps=30)
    assert steps == 31 and not fit.converged
    fit, steps = steps_taken(
        monkeypatch, SAMPLED, max_steps=2000, plateau_window=2, plateau_patience=2
    )
    assert steps < 2000 and fit.converged


def test_the_stated_error_is_the_spread_of_the_final_bound():
    fit = conditional(SAMPLED, wave(), max_steps=40)
    trainer = restarts.get_trainer(StochasticTrainer, True, SAMPLED.settings)
    settings, rng = STOCHASTIC.settings, np.random.default_rng(1)
    values = [trainer.final_bound(settings, rng)[0] for _ in range(60)]
    assert np.std(values) == pytest.approx(fit.error, rel=0.3)
    assert np.mean(values) == pytest.approx(fit.value, abs=4 * fit.error)


def test_jitter_and_noise_floor_reach_the_model():
    method = CLOSED.configured({"jitter": 0.01, "noise_floor": 0.5, "kappa": [1, 1.4]})
    pair = wave()
    fit = method.fit([Term(pair.columns[0])], method.settings, Run())[0]
    model = restarts.get_trainer(ClosedFormTrainer, False, method.settings).model
    assert model.likelihood.variance_lower_bound == 0.5
    assert fit.value != pytest.approx(float(model.elbo()), rel=1e-6)
    with gpflow.config.as_context(gpflow.config.Config(jitter=0.01)):
        assert fit.value == pytest.approx(float(model.elbo()), rel=1e-9)


@both
def test_a_fit_for_the_gpu_is_placed_there_or_refused(monkeypatch, method):
    x, y = wave().columns

    def on_the_gpu():
        return method.fit([Term(y, x)], method.settings, Run(device="gpu"))[0].value

    monkeypatch.setattr(tf.config, "list_physical_devices", lambda kind: [])
    with pytest.raises(InputError, match="TensorFlow cannot use the GPU"):
        on_the_gpu()

    on_the_cpu, asked, device = conditional(method, wave()).value, set(), tf.device
    monkeypatch.setattr(tf.config, "list_physical_devices", lambda kind: ["a stand-in"])
    monkeypatch.setattr(tf, "device", lambda name: asked.add(name) or device("/CPU:0"))
    assert on_the_gpu() == pytest.approx(on_the_cpu)
    assert asked == {"/GPU:0"}


AS_IN_THE_CODE = AUTHORS_CODE.configured({**SMALL, "samples": 2, "batch_size": 16, "passes": 8})


def test_the_authors_code_takes_steps_by_the_rows_and_goes_on_past_a_plateau(monkeypatch):
    monkeypatch.setattr(stochastic.Plateau, "reached", True)
    assert steps_taken(monkeypatch, SAMPLED)[1] == 1
    assert steps_taken(monkeypatch, AS_IN_THE_CODE)[1] == 1 + 8 * 40 // 16


def test_the_authors_code_draws_one_of_two_learning_rates_for_each_restart(monkeypatch):
    rates, stepped = [], stochastic.Adam.stepped

    def recorded(adam, gradient, rate):
        rates.append(rate)
        return stepped(adam, gradient, rate)

    monkeypatch.setattr(stochastic.Adam, "stepped", recorded)
    conditional(AS_IN_THE_CODE, wave(), restarts=8, max_steps=2)
    assert set(rates) == {0.05, 0.01} and rates[::2] == rates[1::2]
