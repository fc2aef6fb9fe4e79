"""What release 52a8257 promised, checked through the public interface alone.

Never edit these tests or their files to suit new code: a failure here is a user's program that
breaks. They pin names, shapes and meanings. Scores are pinned only where they were stored.
`make_stored.py` says how `stored.tar.xz` was made.
"""

import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """A user's folder, as the release left it."""
    folder = tmp_path_factory.mktemp("stored")
    with tarfile.open(HERE / "stored.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def snakemake(stored):
    def run(*arguments):
        options = ["--snakefile", HERE.parents[1] / "Snakefile", "--cores", "2"]
        done = subprocess.run(
            [sys.executable, "-m", "snakemake", *arguments, *options],
            cwd=stored,
            env={**os.environ, "JAX_PLATFORMS": "cpu"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == 0, done.stdout
        return done.stdout

    return run
