"""whichway inside someone's program. Only a new process shows what a first call changes."""

import json
import os
import subprocess
import sys

import pytest

from whichway.methods.runtime.process_state import state_kept

PROGRAM = """
import json, logging, multiprocessing, os, random, threading, warnings
import matplotlib, numpy as np, pandas as pd, scipy.linalg, threadpoolctl
import whichway

def state():
    return {
        "environment": dict(os.environ),
        "matplotlib": dict.copy(matplotlib.rcParams),
        "random": (random.getstate(), np.random.get_state()[1].tobytes(), np.random.get_state()[2]),
        "logging": (logging.root.level, list(logging.root.handlers)),
        "start method": multiprocessing.get_start_method(allow_none=True),
        "threads": threading.active_count(),
        "BLAS": [each["num_threads"] for each in blas.info()],
    }

def call(method):
    try:
        return whichway.direction(x, y, method).score
    except whichway.FitError as error:
        return str(error)

x = np.linspace(-2, 2, 60)
y = x**2 + 0.3 * np.random.default_rng(0).normal(size=60)
blas = threadpoolctl.ThreadpoolController()
blas.limit(limits=2)
before = state()
whichway.direction(x, y).plot().savefig("fit.png")
whichway.screen(pd.DataFrame({"x": x, "y": y}), "gp")
changed = [name for name, value in state().items() if repr(value) != repr(before[name])]
import jax  # only now, since its import is what touches the environment and the random state
settings = dict(jax.config.values)
warnings.simplefilter("ignore")  # JAX's own, about the fork
with multiprocessing.get_context("fork").Pool(1) as pool:
    forked = pool.map_async(call, ["auto", "cdci"]).get(120)
found = {"changed": changed, "jax": settings, "forked": forked, "own": call("cdci")}
print(json.dumps(found, default=repr))
"""


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    return json.loads(subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=folder))


def test_a_call_leaves_the_programs_state_as_it_was(host):
    assert host["changed"] == []
    untouched = "import jax, json; print(json.dumps(dict(jax.config.values), default=repr))"
    assert host["jax"] == json.loads(subprocess.check_output([sys.executable, "-c", untouched]))


def test_a_forked_pool_gets_a_result_or_is_told_to_spawn(host):
    with_jax, without = host["forked"]
    assert '"spawn"' in with_jax
    assert without == host["own"]


def test_only_the_libraries_variables_are_taken_out_again(monkeypatch):
    monkeypatch.setattr(os, "environ", {"TF_OF_THE_CALLER": "1"})
    with state_kept():
        os.environ.update(TF_OF_A_LIBRARY="1", OF_ANOTHER_THREAD="1")
    assert set(os.environ) == {"TF_OF_THE_CALLER", "OF_ANOTHER_THREAD"}
