"""Fault injection: random kills and a full disk. Mounting a disk needs root, so they run apart:

sudo WHICHWAY_FAULTS=1 unshare --mount .venv/bin/pytest -s tests/workflow/test_fault_injection.py

That takes minutes. With WHICHWAY_FAULTS=once, as in .ci/run, each fault happens only once.
"""

import os
import random
import signal
import subprocess
import time

import pandas as pd
import pytest

pytestmark = pytest.mark.skipif("WHICHWAY_FAULTS" not in os.environ, reason="run on request")
ONCE = os.environ.get("WHICHWAY_FAULTS") == "once"


def set_up(project):
    project.config["datasets"]["tiny"].update(pairs=30, rows=300)
    project.config["job_minutes"] = 1
    project.add_study("small", methods=["probe", "gp"], tables=["accuracy"])


@pytest.fixture(scope="module")
def undisturbed(make_project, tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("undisturbed"))
    set_up(project)
    project.run("small")
    return project.scores("small").drop(columns="seconds")


def stored(project):
    """When each finished fit was written."""
    paths = project.folder.glob("results/fits/*/pairs/[!.]*")
    return {path: path.stat().st_mtime_ns for path in paths}


def finish_and_compare(project, seen, undisturbed):
    project.run("small", "--rerun-incomplete")
    scores = project.scores("small").drop(columns="seconds")
    pd.testing.assert_frame_equal(scores, undisturbed, check_exact=True)
    print("fits stored at each stop:", *map(len, seen), "of", len(stored(project)))
    assert any(0 < len(before) < len(stored(project)) for before in seen)
    assert all(before.items() <= stored(project).items() for before in seen)


def test_kill_9_at_random_moments(project, undisturbed):
    set_up(project)
    rng, seen = random.Random(0), []
    for kill in range(1 if ONCE else 10):
        process = project.start("small", "--rerun-incomplete")
        # Counted in fits, the moments are spread over the run on a machine of any speed.
        target = len(stored(project)) + (0 if kill % 3 == 2 else rng.randrange(1, 16))
        while "Execute" not in project.output or len(stored(project)) < target:
            assert process.poll() is None, project.output
            time.sleep(0.01)
        time.sleep(rng.uniform(0, 0.1))
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        seen.append(stored(project))
        project.run("small", "--unlock")
    finish_and_compare(project, seen, undisturbed)


def test_a_disk_that_fills_up_again_and_again(project, undisturbed):
    set_up(project)
    disk, seen = project.folder / "disk", []
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "tmpfs", disk], check=True)
    try:
        for name in ("results", ".snakemake"):
            (disk / name).mkdir()
            (project.folder / name).symlink_to(disk / name)
        for size in ["350k"] if ONCE else ["100k", "350k", "550k", "750k"]:
            subprocess.run(["mount", "-o", f"remount,size={size}", disk], check=True)
            assert project.start("small", "--rerun-incomplete").wait() != 0
            assert "No space left" in project.output
            seen.append(stored(project))
        subprocess.run(["mount", "-o", "remount,size=50m", disk], check=True)
        finish_and_compare(project, seen, undisturbed)
    finally:
        subprocess.run(["umount", disk], check=True)
