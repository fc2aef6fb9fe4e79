from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import numpy as np
import pytest

from whichway.base.pair import make_pair
from whichway.methods.baselines.third_party import cdt_module

torch = pytest.importorskip("torch")
pytest.importorskip("sklearn")
BRIEF = {"train_epochs": 4, "test_epochs": 2}


@pytest.fixture
def columns(rng):
    x = rng.uniform(-2, 2, 60)
    return x, x**2 + rng.normal(0, 0.1, 60)


def test_the_loss_and_its_gradient_are_cdts(rng):
    real = torch.tensor(rng.normal(size=(40, 2)))
    generated = torch.tensor(rng.normal(0.3, 1, (40, 2)), requires_grad=True)
    with cdt_module("GNN") as cdt:
        theirs = cdt.MMDloss(40).double()
    ours = import_module("whichway.methods.baselines.mmd").Discrepancy(real, theirs.bandwidths)
    values = [loss(generated, real.flip(0)) for loss in (ours, theirs)]
    torch.testing.assert_close(*values, rtol=1e-6, atol=0)
    gradients = [torch.autograd.grad(value, generated) for value in values]
    torch.testing.assert_close(*gradients, rtol=1e-5, atol=1e-9)


def test_the_score_is_that_of_cdts_untouched_network(run_baseline, columns):
    score = run_baseline("cgnn", *columns, seed=5, **BRIEF).score
    pair, losses = make_pair(*columns), []
    with cdt_module("GNN") as cdt, torch.random.fork_rng([]):
        for cause, effect in ((pair.x, pair.y), (pair.y, pair.x)):
            torch.manual_seed(int(np.random.SeedSequence(5).generate_state(1)[0]))
            data = cdt.TensorDataset(torch.Tensor(cause[:, None]), torch.Tensor(effect[:, None]))
            losses.append(cdt.GNN_model(60, **BRIEF).run(data))
    assert score == pytest.approx((losses[1] - losses[0]) / sum(losses), abs=1e-4)


def test_training_finds_the_cause_of_a_parabola(run_baseline, columns):
    trained, untrained = (
        run_baseline("cgnn", *columns, train_epochs=epochs, test_epochs=20).score
        for epochs in (120, 1)
    )
    assert trained > abs(untrained)


def test_the_seed_alone_fixes_the_score_even_among_threads(run_baseline, columns):
    def score(seed):
        return run_baseline("cgnn", *columns, seed=seed, runs=2, **BRIEF).score

    with ThreadPoolExecutor(3) as pool:
        first, other, again = pool.map(score, [1, 2, 1])
    assert first == again != other


def test_the_callers_torch_is_left_as_it_was(run_baseline, columns):
    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        state = torch.get_rng_state()
        run_baseline("cgnn", *columns, **BRIEF)
        assert torch.get_num_threads() == 2
        assert torch.equal(torch.get_rng_state(), state)
    finally:
        torch.set_num_threads(threads)


def test_it_trains_inside_a_callers_no_grad_block(run_baseline, columns):
    expected = run_baseline("cgnn", *columns, **BRIEF).score
    with torch.no_grad():
        assert run_baseline("cgnn", *columns, **BRIEF).score == expected


def test_a_missing_gpu_is_noted(run_baseline, columns, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    found = run_baseline("cgnn", *columns, device="gpu", **BRIEF)
    assert found.notes == ("torch finds no GPU, so the CPU was used.",)
