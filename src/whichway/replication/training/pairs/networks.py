"""Train the networks with torch. They learn mostly from the prior, and so know mechanisms."""

from typing import Any

import numpy as np
import torch
from torch.nn.functional import silu, softplus

from whichway.methods.instant.weights import FOLDS
from whichway.replication.training.pairs.examples import DRAWN, Examples
from whichway.replication.training.pairs.prior.pairs import FAMILIES

_SHARES = {
    **{name: 0.7 * share for name, (_, share) in FAMILIES.items()},
    "bounded": 0.025,  # half of its share, or a bounded cause would be reversed too often
    "subsample": 0.1,
    **dict.fromkeys(["other-population", "other-precision", "other-scale", "other-effect"], 0.05),
}
_WIDTHS = 40, 32
_BATCH, _RATE, _DECAY = 192, 3e-3, 1.0
# Noise on the inputs, in their standard deviations. A few hundred real pairs would otherwise be
# learnt by heart.
_DRAWN_NOISE, _REAL_NOISE = 0.4, 1.0


def train_networks(examples: Examples, seed: int, steps: int) -> dict[str, Any]:
    """Their part of `Weights`, from standardised examples. Each leaves out two of the folds."""
    torch.set_num_threads(1)  # one thread always sums in one order
    torch.manual_seed(seed)
    rng, weights = np.random.default_rng(seed), examples.weights(_SHARES)
    unseen = np.eye(FOLDS, dtype=bool) | np.roll(np.eye(FOLDS, dtype=bool), 1, axis=1)
    chances = [weights * ~np.isin(examples.fold, np.flatnonzero(folds)) for folds in unseen]
    batches = [rng.choice(len(weights), (steps, _BATCH), p=p / p.sum()) for p in chances]
    inputs = torch.tensor(examples.statistics)
    sizes = torch.tensor(np.where(examples.fold == DRAWN, _DRAWN_NOISE, _REAL_NOISE)).float()
    noise = torch.randn(8 * FOLDS * _BATCH, *inputs.shape[1:])  # drawn once, as drawing is slow

    layers = _initial(2 * inputs.shape[2])
    optimiser = torch.optim.AdamW(layers.values(), _RATE, weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, steps, pct_start=0.1)
    for batch in torch.tensor(np.hstack(batches)):
        start = rng.integers(len(noise) - len(batch))
        noisy = inputs[batch].addcmul_(noise[start : start + len(batch)], sizes[batch, None, None])
        optimiser.zero_grad()
        softplus(-log_odds(layers, noisy.view(FOLDS, _BATCH, -1))).mean().backward()
        optimiser.step()
        schedule.step()
    return {"network_unseen": unseen, **{name: p.detach().numpy() for name, p in layers.items()}}


def log_odds(layers: dict[str, torch.Tensor], inputs: torch.Tensor) -> torch.Tensor:
    """f(forward, backward) − f(backward, forward), for (networks, batch, 2 · statistics)."""
    forward, backward = (
        silu(silu(inputs @ first + layers["first_bias"]) @ layers["second"] + layers["second_bias"])
        for first in (layers["first"], layers["first"].roll(inputs.shape[2] // 2, 1))
    )
    return ((forward - backward) @ layers["last"])[..., 0]


def _initial(inputs: int) -> dict[str, torch.Tensor]:
    wide, narrow = _WIDTHS
    shapes = {"first": (inputs, wide), "second": (wide, narrow), "last": (narrow, 1)}
    layers = {name: torch.randn(FOLDS, *s) * 0.5 / s[0] ** 0.5 for name, s in shapes.items()}
    layers |= {f"{name}_bias": torch.zeros(FOLDS, 1, shapes[name][1]) for name in list(shapes)[:2]}
    return {name: layer.requires_grad_() for name, layer in layers.items()}
