import numpy as np
import pytest
from scipy.stats import kstest

from whichway.base.errors import InputError
from whichway.methods.gplvm.protocols.method import CLOSED_FORM, STOCHASTIC
from whichway.methods.gplvm.protocols.settings import AuthorsSettings
from whichway.methods.gplvm.protocols.starts import draw_start, restart_generator
from whichway.run.store import method_key


def test_defaults_are_those_of_appendix_h2():
    closed, stochastic = CLOSED_FORM.settings, STOCHASTIC.settings
    assert (closed.learning_rate, closed.adam_steps, closed.leave_adam_early) == (
        0.1,
        20_000,
        False,
    )
    assert (stochastic.learning_rate, stochastic.max_steps, stochastic.samples) == (0.05, 1e5, 10)
    for settings in (closed, stochastic):
        assert (settings.inducing_points, settings.restarts, settings.kernel_variance) == (
            200,
            20,
            1,
        )


def test_default_starts_follow_appendix_h2():
    effect, cause = np.random.default_rng(0).normal(size=(2, 30))
    starts = [
        draw_start(effect, cause, CLOSED_FORM.settings, restart_generator(0, restart))
        for restart in range(300)
    ]
    kappa = [start.noise_variance**-0.5 for start in starts]
    psi = np.ravel([1 / start.length_scales for start in starts])
    assert kstest(kappa, "uniform", (10, 90)).pvalue > 0.01
    assert kstest(psi, "uniform", (1, 99)).pvalue > 0.01
    assert starts[0].mean == pytest.approx(0.01 * effect)
    assert all(0 < start.variance.min() < start.variance.max() <= 0.1 for start in starts)


@pytest.mark.parametrize(
    ("method", "name", "value"),
    [
        (CLOSED_FORM, "restarts", 0),
        (CLOSED_FORM, "adam_steps", -1),
        (CLOSED_FORM, "jitter", float("nan")),
        (CLOSED_FORM, "kappa", [100, 10]),
        (CLOSED_FORM, "kappa", [10, 5000]),
        (STOCHASTIC, "psi", [1]),
        (STOCHASTIC, "psi", ["a", "b"]),
        (STOCHASTIC, "final_samples", 1),
    ],
)
def test_a_bad_setting_is_named(method, name, value):
    with pytest.raises(InputError, match=name):
        method.configured({name: value})


def test_the_authors_code_starts_and_runs_each_term_by_its_rows_and_its_kind():
    marginal, conditional = (AuthorsSettings().for_term(150, each) for each in (False, True))
    assert (marginal.max_steps, marginal.inducing_points) == (4000, 150)
    assert AuthorsSettings().for_term(16_382, True).max_steps == 436_853
    assert (marginal.latent_mean_factor, conditional.latent_mean_factor) == (0.1, 0.01)
    rng = np.random.default_rng(0)
    scales = draw_start(*rng.normal(size=(2, 150)), conditional, rng).length_scales
    assert scales[:, 1] == pytest.approx(0.3 * scales[:, 0])


def test_stored_fits_of_the_stochastic_protocol_keep_their_key():
    assert method_key(STOCHASTIC, seed=0) == "gplvm-svi-887780cef3"
