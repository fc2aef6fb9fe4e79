"""From examples to weights."""

import numpy as np

from whichway.methods.instant.weights import Weights, standardised
from whichway.replication.training.pairs.additive import fit_additive
from whichway.replication.training.pairs.examples import DRAWN, Examples
from whichway.replication.training.pairs.forest import grow_forest
from whichway.replication.training.pairs.networks import train_networks


def train(examples: Examples, seed: int, *, steps: int = 3000, rounds: int = 3) -> Weights:
    drawn = examples.statistics[examples.fold == DRAWN]
    # Rounded now as they will be in the file, so that the learners see what they will see later.
    mean, deviation = (
        each.astype(np.float16).astype(np.float32)
        for each in (drawn.mean(axis=(0, 1), dtype=float), drawn.std(axis=(0, 1), dtype=float))
    )
    examples = examples._replace(statistics=standardised(examples.statistics, mean, deviation))
    return Weights(
        mean=mean,
        deviation=deviation,
        **train_networks(examples, seed, steps),
        **grow_forest(examples, seed, rounds),
        **fit_additive(examples),
    )
