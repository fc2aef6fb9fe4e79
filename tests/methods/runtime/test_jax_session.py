import os
import subprocess
import sys

# A sum over many rows into a small matrix is what XLA would split among threads.
PROGRAM = """
import os, jax, numpy as np
from whichway.methods.runtime.jax_session import jax_session

before = dict(os.environ)
a, b = np.split(np.random.default_rng(0).normal(size=(68, 1536)), [55])
with jax_session():
    print(np.asarray(jax.jit(lambda a, b: a @ b.T)(a, b)).tobytes().hex())
assert os.environ.get("PJRT_NPROC") == before.get("PJRT_NPROC") and not jax.config.jax_enable_x64
"""


def test_sums_are_the_same_to_the_last_bit_in_a_users_process_and_in_a_one_thread_job():
    plain = {name: value for name, value in os.environ.items() if name != "PJRT_NPROC"}
    users, jobs = (
        subprocess.check_output([sys.executable, "-c", PROGRAM], env=environment)
        for environment in (plain, plain | {"PJRT_NPROC": "1"})
    )
    assert users == jobs


def test_a_cuda_plugin_with_no_gpu_to_use_is_neither_loaded_nor_heard(tmp_path):
    (tmp_path / "jax_plugins").mkdir()
    (tmp_path / "jax_plugins/xla_cuda12.py").write_text("print('loaded'); initialize = None")
    paths = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    environment = os.environ | {"PYTHONPATH": paths, "CUDA_VISIBLE_DEVICES": ""}
    ran = subprocess.run([sys.executable, "-c", PROGRAM], env=environment, capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, b"") and b"loaded" not in ran.stdout
