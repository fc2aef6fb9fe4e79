"""Run by `.ci/with-slurm`, which starts a real cluster of one node."""

import os
import re
import subprocess

import pandas as pd
import pytest

pytestmark = pytest.mark.skipif(
    "WHICHWAY_IN_SLURM" not in os.environ, reason="needs a cluster: run it under .ci/with-slurm"
)


def on_the_cluster(project):
    return [
        *("--profile", project.root / "workflow/profiles/slurm"),
        *("--slurm-status-command", "squeue", "--slurm-no-account"),
        *("--slurm-init-seconds-before-status-checks", "1"),
        *("--default-resources", "slurm_partition=test"),
    ]


def submitted(rule):
    """The fields of each of a rule's jobs that the cluster has seen, oldest first."""
    lines = subprocess.check_output(["scontrol", "--oneliner", "show", "jobs"], text=True)
    jobs = [dict(re.findall(r"(\S+?)=(\S*)", line)) for line in lines.splitlines()]
    return [job for job in jobs if f"rule_{rule}" in job.get("Comment", "")]


def test_a_study_survives_scancel_and_gives_the_local_scores(make_project, tmp_path):
    local, cluster = make_project(tmp_path / "local"), make_project(tmp_path / "cluster")
    for project in (local, cluster):
        project.config["methods"]["probe"].update(settings={"hold_at": 4}, memory_mb=700)
        project.config["methods"]["gplvm"] = {"seconds": 20}  # enough for a job for each stage
        project.add_study("small", methods=["probe", "gplvm"])
    local.run("small")

    (cluster.folder / "hold").touch()
    process = cluster.start("small", *on_the_cluster(cluster))
    cluster.await_calls(4, process)
    subprocess.run(["scancel", submitted("fit_baseline")[0]["JobId"]], check=True)
    cluster.await_calls(5, process)
    (cluster.folder / "hold").unlink()
    assert process.wait() == 0, cluster.output

    pd.testing.assert_frame_equal(
        *(project.scores("small").drop(columns="seconds") for project in (local, cluster)),
        check_exact=True,
    )
    assert cluster.calls() == local.calls()[:4] + local.calls()[3:]
    cancelled, retried = submitted("fit_baseline")
    assert (cancelled["JobState"], retried["JobState"]) == ("CANCELLED", "COMPLETED")
    assert (cancelled["MinMemoryNode"], retried["MinMemoryNode"]) == ("700M", "1400M")
    assert retried["TimeLimit"] > cancelled["TimeLimit"]
    assert "gpu" not in retried["TRES"]
    assert (len(submitted("fit_marginals")), len(submitted("fit_direction"))) == (1, 2)
    assert not submitted("collect")


def test_a_fit_for_the_gpu_asks_for_one(project):
    project.add_study("small", methods=["gplvm"])
    project.config["device"] = "gpu"
    project.run("small", *on_the_cluster(project), "--retries", "0", status=1)

    assert "gpu:1" in " ".join(submitted("fit_marginals")[-1].values())
    # The cluster's GPU is a stand-in. That must fail the job, and be blamed on no pair.
    (log,) = project.folder.glob("results/fits/gplvm-*/jobs/tiny/*/marginals.gpu.1of1.log")
    assert "has no GPU" in log.read_text()
    assert not list(project.folder.glob("results/fits/*/failures"))
