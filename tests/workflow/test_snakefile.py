"""The real Snakefile, run as a user would run it, on very little data."""

import hashlib
import json
import os
import re
import shutil
import signal
import socket

import numpy as np
import pandas as pd
import pytest

import whichway
from whichway.replication.datasets.csv_folder import read_csv_folder

FITS = {"fit_marginals", "fit_direction", "fit_baseline"}


def test_the_linter_is_content(project):
    assert "good condition" in project.run("--lint")


def test_every_shipped_study_and_target_can_be_planned(project):
    targets = ["quick", "paper", "extended", "protocol", "gplvm-svi", "tuebingen", "calibration"]
    project.run(*targets, "--dry-run", "--quiet", "rules")
    assert {*FITS, "collect", "ablate", "table", "figure", "mcm_figure"} <= set(project.jobs())
    assert not [rule for rule in project.jobs() if rule.startswith(("reference", "fetch"))]


@pytest.mark.parametrize(
    ("mistake", "message"), [({"tabels": []}, "tabels"), ({"tables": ["tabel3"]}, "'table3'")]
)
def test_a_mistake_in_the_config_stops_everything(project, mistake, message):
    project.add_study("small", **mistake)
    assert message in project.run("small", status=1)


def test_only_the_jobs_that_claim_a_gpu_are_submitted_with_its_partition_and_type(project):
    """The real plugin submits to a stand-in for sbatch, which notes each call and refuses it."""
    programs = project.folder / "bin"
    programs.mkdir()
    bodies = {"sbatch": 'echo "$@" >> submitted; exit 1', "sacct": "exit 1"}
    for name, body in (dict.fromkeys(["sinfo", "squeue", "scontrol"], "") | bodies).items():
        (programs / name).write_text(f"#!/bin/sh\n{body}\n")
        (programs / name).chmod(0o755)
    project.environment["PATH"] = f"{programs}{os.pathsep}{os.environ['PATH']}"
    project.add_study("small", methods=["gplvm", "gplvm-svi", "gp", "cgnn", "probe"])
    project.config |= {"device": "gpu", "partitions": {"cpu": "plain", "gpu": "cards"}}
    project.config["gpu_model"] = "a100"
    profile = ["--profile", project.root / "workflow/profiles/slurm", "--retries", "0"]
    no_accounts = ["--slurm-status-command", "squeue", "--slurm-no-account"]
    project.run("small", *profile, *no_accounts, "--seconds-between-status-checks", "1", status=1)

    found = set()
    for call in (project.folder / "submitted").read_text().splitlines():
        flags = call.partition("--wrap")[0]
        name = re.search(r"_wildcards_([\w-]+?)-[0-9a-f]{10}_", flags)[1]
        found.add((name, *re.findall(r"-p \w+|--gpus\S*|--gres\S*", flags)))
    assert found == {
        *((name, "-p cards", "--gpus=a100:1") for name in ("gplvm", "gplvm-svi", "cgnn")),
        *((name, "-p plain") for name in ("gp", "probe")),
    }


def test_the_manuals_example_from_its_first_run_to_its_report(project):
    examples = shutil.copytree(project.root / "docs/examples", project.folder / "docs/examples")
    manual = (project.root / "docs/replication/extending.md").read_text()
    for name in ("config.yaml", "polynomial.py", "pairs/labels.csv"):
        assert (examples / name).read_text() in manual
    config = {"configfile": examples / "config.yaml"}
    results = project.folder / "results"
    bytecode = shutil.ignore_patterns("__pycache__")  # other tests may be writing it
    source = shutil.copytree(project.root / "src", project.folder / "src", ignore=bytecode)
    project.environment["PYTHONPATH"] = str(source)

    start, _, ending = project.run("mine", "--resources", "gpu=1", **config).partition(
        "is finished"
    )
    assert "Device: the CPU." in start
    for text in ("| polynomial | ", "Nothing failed", "results/mine/tables/", "mine --report"):
        assert text in ending
    scores = project.scores("mine").set_index(["method", "pair"])
    assert (np.sign(scores["score"]) == scores["truth"])["polynomial"].all()
    for pair in read_csv_folder(examples / "pairs"):
        result = whichway.direction(pair.x, pair.y, "gplvm")
        assert scores["score"]["gplvm", pair.name] == result.score
    assert "My pairs" in (results / "mine/tables/table1.md").read_text()
    assert "AUC less GPLVM's" in (results / "mine/tables/detail.md").read_text()
    provenance = json.loads((results / "mine/provenance.json").read_text())
    assert provenance["methods"]["polynomial"]["settings"] == {"degree": 2}
    assert provenance["methods"]["gplvm"]["ran_on"][0]["jax"] == provenance["versions"]["jax"]
    assert not (results / "reference").exists()
    assert "Nothing to be done" in project.run("mine", **config)

    project.run("mine", "--report", "report.html", **config)
    report = (project.folder / "report.html").read_text()
    assert all(text in report for text in ("table1.html", "roc.png", "ROC curve of each method"))

    project.run("reference-mine", **config)
    copies = {path.name for path in (results / "reference/mine").rglob("*.*")}
    assert {"scores.csv", "provenance.json", "table1.md", "roc.png"} <= copies
    assert "roc.pdf" not in copies

    with (source / "whichway/base/plot_style.py").open("a") as style:
        print("WIDTH = 5", file=style)
    project.run("mine", "--dry-run", **config)
    assert set(project.jobs()) == {"figure", "table", "mine"}


def test_a_study_makes_its_parts_and_only_they_get_reference_copies(project):
    project.config["methods"]["other"] = {"file": "probe.py", "settings": {"tag": "other"}}
    project.add_study("whole", methods=["probe", "other"], parts=["one", "two"])
    project.add_study("one")
    project.add_study("two", methods=["other"])
    project.run("whole", "reference-whole")
    assert [len(project.scores(name)) for name in ("whole", "one", "two")] == [12, 6, 6]
    assert len(project.calls()) == 6
    copies = (project.folder / "results/reference").glob("*/scores.csv")
    assert {copy.parent.name for copy in copies} == {"one", "two"}


def test_studies_share_fits_and_a_setting_refits_one_method(project):
    project.config["methods"]["other"] = {"file": "probe.py", "settings": {"tag": "other"}}
    project.add_study("both", methods=["probe", "other"])
    project.add_study("one")
    project.run("both")
    project.run("one", "--dry-run")
    assert not FITS & set(project.jobs())

    project.config["methods"]["other"]["settings"]["power"] = 1
    project.config["job_minutes"] = 0.04
    project.run("both")
    assert (len(project.calls("probe")), len(project.calls("other"))) == (6, 12)


def test_a_killed_run_goes_on_where_it_stopped(project):
    project.config["methods"]["probe"]["settings"]["hold_at"] = 4
    project.add_study("small")
    (project.folder / "hold").touch()
    process = project.start("small")
    project.await_calls(4, process)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    (project.folder / "hold").unlink()

    project.run("small", "--unlock")
    project.run("small", "--rerun-incomplete")
    calls = project.calls()
    assert (len(calls), len(set(calls)), calls[3]) == (7, 6, calls[4])
    assert list(project.scores("small")["status"]) == ["ok"] * 6


@pytest.fixture
def full_size_ce_set(project):
    """A folder `elsewhere/big` of 300 pairs of 1,500 rows, whose address refuses every call."""
    folder = project.folder / "elsewhere" / "big"
    folder.mkdir(parents=True)
    values = np.random.default_rng(0).normal(size=(300, 2, 1500)).round(9).tolist()
    frame = pd.DataFrame([[" ".join(map(str, column)) for column in pair] for pair in values])
    frame.index = [f"pair{number}" for number in range(1, 301)]
    frame.to_csv(folder / "Big_pairs.csv", header=["A", "B"], index_label="SampleID")
    frame.assign(Target=-1.0)["Target"].to_csv(folder / "Big_targets.csv", index_label="SampleID")
    digests = project.folder / "digests.txt"
    files = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.iterdir()}
    digests.write_text("".join(f"{digest}  {name}\n" for name, digest in files.items()))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        download = {"url": f"http://127.0.0.1:{deaf.getsockname()[1]}/", "digests": str(digests)}
        project.config["datasets"]["big"] = {"format": "ce", "pairs": 300, "download": download}
        project.config["methods"]["probe"]["seconds"] = 0.01
        project.environment.update(WHICHWAY_OFFLINE="0", no_proxy="127.0.0.1")
        yield


@pytest.mark.usefixtures("full_size_ce_set")
def test_a_data_set_that_cannot_be_had_is_not_run_until_it_can(project):
    project.add_study("small", datasets=["big", "tiny"], tables=["accuracy"])
    table = project.folder / "results/small/tables/accuracy.md"

    assert "big was not run" in project.run("small").partition("is finished")[2]
    assert set(project.scores("small")["dataset"]) == {"tiny"}
    assert all(text in table.read_text() for text in ("not run", "ConnectionError", "mirror"))
    assert not list(project.folder.glob("results/fits/*/jobs/big"))

    strict = project.run("small", "--config", "strict=True", "offline=True", status=1)
    assert "strict is set" in strict

    project.environment["WHICHWAY_DATA_MIRROR"] = "elsewhere"
    project.run("small")
    big = project.scores("small").query("dataset == 'big'")
    assert (len(big), set(big["rows"]), set(big["truth"])) == (300, {1500}, {-1})
    assert "was not run" not in table.read_text()
    assert len(project.calls()) == 306
    assert "Nothing to be done" in project.run("small")


@pytest.mark.usefixtures("full_size_ce_set")
def test_a_data_set_that_was_never_tried_is_filled_in_too(project):
    project.add_study("small", datasets=["big", "tiny"], download=False)
    project.run("small")
    assert not (project.folder / "results/data/raw/big").exists()

    project.environment["WHICHWAY_DATA_MIRROR"] = "elsewhere"
    project.run("results/small/ablation.csv")
    assert project.scores("small")["dataset"].value_counts().to_dict() == {"big": 300, "tiny": 6}


def test_changed_files_are_read_again_whatever_their_dates(project):
    own = shutil.copytree(project.root / "docs/examples/pairs", project.folder / "mirror/public")
    (own / "odd {name}.txt").touch()
    labels, digests = own / "labels.csv", project.folder / "digests.txt"
    download = {"url": "http://127.0.0.1/", "digests": str(digests)}
    project.config["datasets"] |= {"own": {"folder": str(own)}, "public": {"download": download}}
    project.config |= {"mirror": "mirror", "offline": True}
    project.add_study("small", datasets=["own", "public"])

    for truth in (1, -1):
        labels.write_text(f"pair,truth\nbump,{truth}\n")
        os.utime(labels, (0, 0))
        files = {path.name: hashlib.sha256(path.read_bytes()) for path in own.glob("*.csv")}
        digests.write_text("".join(f"{sha.hexdigest()}  {name}\n" for name, sha in files.items()))
        project.run("small")
        assert list(project.scores("small")["truth"]) == [truth] * 2


def test_the_five_real_ce_multi_pairs_and_the_tuebingen_weights(project, mirror):
    project.config["mirror"] = str(mirror)
    project.add_study("real", datasets=["ce-multi-first5", "ce-tueb"])
    project.run("real")
    scores = project.scores("real").set_index(["dataset", "pair"])
    assert list(scores["rows"]["ce-multi-first5"]) == [1500] * 5
    assert scores["weight"]["ce-tueb"][["1", "104"]].tolist() == [0.166, 0.2]


def test_the_authors_fits_are_not_run_until_a_sound_copy_can_be_had(project, mirror):
    project.add_study("small", datasets=["ce-cha", "tiny"], tables=["table1"], authors_fits=True)
    table = project.folder / "results/small/tables/table1.md"
    for folder in ("dhir-2024-results", "ce-labels"):
        shutil.copytree(mirror / folder, project.folder / "mirror" / folder)
    altered = next(project.folder.glob("mirror/dhir-2024-results/*cha_pairs*"))
    altered.unlink()
    altered.write_bytes((mirror / "dhir-2024-results" / altered.name).read_bytes() + b".")

    ending = project.run("small", "--config", "mirror=mirror").partition("is finished")[2]
    assert "The authors' stored fits were not read" in ending
    assert "does not match its digest" in table.read_text()
    assert re.search(r"the authors' fits\) +\| +not run", table.read_text())

    project.run("small", "reference-small", "--config", f"mirror={mirror}")
    assert re.search(r"the authors' fits\) +\| +81.9 \[", table.read_text())
    assert set(project.scores("small")["dataset"]) == {"tiny"}
    assert not list(project.folder.glob("results/reference/**/*bounds.csv"))


def test_a_shared_job_refits_only_the_method_whose_folder_was_deleted(project):
    project.add_study("small", methods=["distinct", "cdci"])
    project.run("small")
    assert project.jobs()["fit_baseline"] == 1
    dates = {
        path: path.stat().st_mtime_ns for path in project.folder.glob("results/fits/*/pairs/*")
    }
    assert len(dates) == 12

    shutil.rmtree(next(project.folder.glob("results/fits/cdci-*")))
    project.run("small", "--forcerun", "collect")
    refitted = [path for path, date in dates.items() if path.stat().st_mtime_ns != date]
    assert [path.parents[1].name[:4] for path in refitted] == ["cdci"] * 6
