import os
import subprocess
import sys

import pytest

from whichway.methods.runtime import compiled

# It factorises, since a stored program must find LAPACK in a process that never traced it.
MODULE = """
import jax.numpy as jnp

def root(matrix, *, times):
    print("traced")
    return times * jnp.linalg.cholesky(matrix)[0, 0] + {offset}
"""
PROGRAM = """
import jax, numpy as np
from kernel import root
from whichway.methods.runtime.compiled import call_compiled
from whichway.methods.runtime.jax_session import jax_session

with jax_session():
    (value,) = call_compiled(root, (4 * np.eye(3),), times=3)
print(value.dtype, value, jax.numpy.ones(1).dtype)
"""


@pytest.fixture
def start(tmp_path):
    def start(cache, offset=0):
        (tmp_path / "kernel.py").write_text(MODULE.format(offset=offset))
        return subprocess.Popen(
            [sys.executable, "-B", "-c", PROGRAM],
            cwd=tmp_path,
            env=os.environ | {"WHICHWAY_CACHE": str(cache)},
            stdout=subprocess.PIPE,
            text=True,
        )

    return start


def words(process):
    return process.communicate()[0].split()


def test_concurrent_jobs_trace_once_and_an_edit_traces_again(start, tmp_path):
    jobs = [start(tmp_path / "cache") for _ in range(2)]
    result = ["float64", "6.0", "float32"]
    assert sorted(map(words, jobs)) == [result, ["traced", *result]]
    assert words(start(tmp_path / "cache", offset=1)) == ["traced", "float64", "7.0", "float32"]


def test_files_that_were_cut_short_are_made_anew_without_a_warning(start, tmp_path, capfd):
    first = words(start(tmp_path / "cache"))
    paths = [each for each in (tmp_path / "cache").glob("*/*") if not each.suffix]
    assert sorted(path.parent.name for path in paths) == ["compiled", "traced"]
    for path in paths:
        path.write_bytes(path.read_bytes()[:100])
    assert words(start(tmp_path / "cache")) == first == ["traced", "float64", "6.0", "float32"]
    assert all(path.stat().st_size > 100 for path in paths)
    assert capfd.readouterr().err == ""


def test_a_full_cache_loses_the_files_that_were_unused_longest(tmp_path, monkeypatch):
    monkeypatch.setattr(compiled, "_FOLDER_BYTES", 25)
    for age in range(4):
        (tmp_path / str(age)).write_bytes(bytes(10))
        os.utime(tmp_path / str(age), (100 - age, 0))
    compiled._make_room(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["0", "1"]


def test_a_cache_that_cannot_be_written_does_no_harm(start, tmp_path):
    (tmp_path / "file").touch()
    assert words(start(tmp_path / "file" / "cache")) == ["traced", "float64", "6.0", "float32"]
