"""Causal generative neural networks (Goudet et al. 2018) from cdt.

A network with one hidden layer learns to generate the effect from the cause and Gaussian noise.
A direction's cost is the maximum mean discrepancy (MMD) between the generated and the real rows,
averaged over test epochs and runs. The score is cdt's: (backward - forward) / (backward + forward).
"""

from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from whichway.base.notes import Note
from whichway.base.pair import Array, Pair
from whichway.methods.baselines.scoring import both_ways, evidence, require_positive
from whichway.methods.baselines.third_party import CDT_MODULES, cdt_module, load_torch_optimisers
from whichway.methods.contract import Evidence, Run, Scorer


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A budget of seconds a pair. cdt's own is 6 runs of 1,000 + 1,000 epochs, on all rows."""

    runs: int = 1
    train_epochs: int = 250
    test_epochs: int = 50

    def __post_init__(self) -> None:
        require_positive("cgnn", **asdict(self))


def score(pair: Pair, settings: Settings, run: Run) -> Evidence:
    with cdt_module("GNN") as cdt:
        import torch

        load_torch_optimisers()
        on_gpu = run.device == "gpu" and torch.cuda.is_available()
        devices = [torch.cuda.current_device()] if on_gpu else []
        threads = torch.get_num_threads()
        torch.set_num_threads(1)  # one thread always sums in one order
        try:
            with torch.random.fork_rng(devices), torch.enable_grad():
                cost = partial(_discrepancy, cdt.GNN_model, settings, run.seed, on_gpu)
                forward, backward = both_ways(cost, pair)
        finally:
            torch.set_num_threads(threads)
    missed_gpu = run.device == "gpu" and not on_gpu
    notes = (Note("device", "torch finds no GPU, so the CPU was used."),) if missed_gpu else ()
    return evidence((backward - forward) / (backward + forward), notes=notes)


def _discrepancy(
    network: Any, settings: Settings, seed: int, on_gpu: bool, cause: Array, effect: Array
) -> float:
    """One direction's mean MMD.

    cdt's `GNN` draws both directions from one unseeded stream, and takes its device from a global.
    Running its network directly gives each direction the same weights and noise to start from.
    """
    import torch

    from whichway.methods.baselines.mmd import Discrepancy

    device = "cuda" if on_gpu else "cpu"
    real = torch.tensor(np.column_stack([cause, effect]), dtype=torch.float32, device=device)
    rows = [row.split(1) for row in real]  # cut once, where a TensorDataset would in each epoch
    losses = []
    for run_seed in np.random.SeedSequence(seed).generate_state(settings.runs).tolist():
        torch.default_generator.manual_seed(run_seed)  # torch.manual_seed would reseed every GPU
        if on_gpu:
            torch.cuda.manual_seed(run_seed)
        model = network(
            len(cause),
            train_epochs=settings.train_epochs,
            test_epochs=settings.test_epochs,
            verbose=False,
        )
        model.criterion = Discrepancy(real, model.criterion.bandwidths)
        losses.append(float(model.to(device).run(rows)))
    return float(np.mean(losses))


CGNN = Scorer(
    name="cgnn",
    label="CGNN",
    assumes="a small neural network generates the effect from the cause better than the reverse",
    version=1,
    settings=Settings(),
    max_rows=200,  # an epoch costs n²
    extra="baselines",
    requires=CDT_MODULES,
    gpu=True,
    gpu_library="torch",
    score=score,
)
