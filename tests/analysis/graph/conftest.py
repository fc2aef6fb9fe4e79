import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def diamond():
    """a -> b, a -> c, b -> d and c -> d, along curves."""
    noise = np.random.default_rng(0).normal(size=(4, 300))
    a = noise[0]
    b, c = a**2 + 0.4 * noise[1], np.tanh(2 * a) + 0.3 * noise[2]
    return pd.DataFrame({"a": a, "b": b, "c": c, "d": np.sin(b) + c + 0.3 * noise[3]})


@pytest.fixture
def chain():
    """x -> y -> z, linear and normal, so that no direction can be told."""
    x, y, z = np.random.default_rng(1).normal(size=(3, 400)).cumsum(axis=0)
    return pd.DataFrame({"x": x, "y": y, "z": z})


@pytest.fixture
def edges():
    def spelt(found):
        rows = found.edges[["cause", "effect", "directed"]].itertuples(index=False)
        return {f"{a}>{b}" if directed else "-".join(sorted((a, b))) for a, b, directed in rows}

    return spelt
