"""A project folder in which the real Snakefile runs, with a method that reports each call."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from whichway.replication.study.scores import read_scores

ROOT = Path(__file__).parents[2]

# Writes a line for each pair that it starts. From call `hold_at` on, it waits while `hold` exists.
PROBE = """
import time
from pathlib import Path

import numpy as np


def score(x, y, seed, tag="probe", power=3, hold_at=1):
    calls = Path(f"{tag}.calls")
    if x[0] < y[0]:  # each pair comes in both orders
        with calls.open("a") as file:
            print(x[0], file=file)
        while Path("hold").exists() and len(calls.read_text().split()) >= hold_at:
            time.sleep(0.05)
    return np.mean(np.abs(y) ** power - np.abs(x) ** power)
"""


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.root = ROOT
        self.environment = {**os.environ, "JAX_PLATFORMS": "cpu"}
        self.config = {
            "datasets": {"tiny": {"generator": "net", "pairs": 6, "rows": 60}},
            "methods": {"probe": {"file": "probe.py", "settings": {}}},
            "studies": {},
        }
        folder.mkdir(exist_ok=True)
        (folder / "probe.py").write_text(PROBE)

    def add_study(self, name, datasets=("tiny",), methods=("probe",), **options):
        runs = [{"datasets": datasets, "methods": methods}]
        self.config["studies"][name] = {"runs": runs, "tables": [], "figures": [], **options}

    def start(self, *arguments, configfile="own.json"):
        (self.folder / "own.json").write_text(json.dumps(self.config))
        options = ["--snakefile", ROOT / "Snakefile", "--configfile", configfile, "--cores", "2"]
        with (self.folder / "output.txt").open("w") as output:
            return subprocess.Popen(
                [sys.executable, "-m", "snakemake", *arguments, *options],
                cwd=self.folder,
                env=self.environment,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )

    def run(self, *arguments, status=0, **options):
        assert self.start(*arguments, **options).wait() == status, self.output
        return self.output

    @property
    def output(self):
        return (self.folder / "output.txt").read_text()

    def jobs(self):
        """How many jobs of each rule the last run planned."""
        table = self.output.rpartition("Job stats:")[2].partition("total")[0]
        rows = [line.split() for line in table.splitlines()]
        return {row[0]: int(row[1]) for row in rows if len(row) == 2 and row[1].isdigit()}

    def scores(self, study):
        return read_scores(self.folder / "results" / study / "scores.csv")

    def calls(self, tag="probe"):
        path = self.folder / f"{tag}.calls"
        return path.read_text().split() if path.exists() else []

    def await_calls(self, count, process):
        while len(self.calls()) < count:
            assert process.poll() is None, self.output
            time.sleep(0.05)


@pytest.fixture(scope="session")
def make_project():
    return Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
