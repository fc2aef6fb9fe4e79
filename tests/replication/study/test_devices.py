import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from whichway.replication.study import devices
from whichway.replication.study.devices import Devices
from whichway.replication.study.plan import Plan

ROOT = Path(__file__).parents[3]
H100, RTX, GTX = ("H100", 9.0), ("GeForce RTX 4090", 8.9), ("GeForce GTX 1080", 6.1)


@pytest.fixture(scope="module")
def studies():
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    entries = {
        name: {"methods": {}, "max_rows": None, **config["studies"][name]}
        for name in ("quick", "paper", "protocol")
    }
    return Plan({**config, "studies": entries}, ROOT).studies


def on_the_gpu(chooser, study):
    return {task.recipe.name for task in study.tasks if chooser.of(task) == "gpu"}


@pytest.mark.parametrize(
    ("card", "study", "methods", "words"),
    [
        (RTX, "quick", set(), "float64"),
        (H100, "quick", set(), "too little work"),
        (RTX, "paper", set(), "float64"),
        (("H20", 9.0), "paper", set(), "float64"),
        (H100, "paper", {"gplvm"}, "H100) for gplvm (ce-cha, ce-multi, ce-net, ce-gauss), and"),
        (H100, "protocol", {"gplvm-gpflow", "gplvm-svi-code", "cgnn"}, "one pair at a time"),
        (RTX, "protocol", {"cgnn"}, "float64"),
        (GTX, "protocol", set(), "torch has no code"),
    ],
)
def test_auto_takes_a_gpu_only_for_work_that_it_would_speed_up(
    install_cards, monkeypatch, studies, card, study, methods, words
):
    install_cards(card)
    monkeypatch.setattr(devices, "_torch_has_cuda", lambda: True)
    assert on_the_gpu(Devices("auto"), studies[study]) == methods
    said = Devices("auto").describe(studies[study].tasks)
    assert words in said
    assert said.startswith("Device: the CPU.") == (not methods)


def test_the_config_and_conda_overrule_what_is_found(install_cards, studies):
    install_cards()
    paper = studies["paper"]
    for chooser, why in ((Devices("cpu"), "device is cpu"), (Devices("auto", True), "conda")):
        assert not on_the_gpu(chooser, paper)
        assert why in chooser.describe(paper.tasks)
    install_cards(status=9)
    assert not on_the_gpu(Devices("auto"), paper)
    assert "No NVIDIA GPU" in Devices("auto").describe(paper.tasks)
    able = {"gplvm", "gplvm-spread", "cgnn", "fnm", "mcm1", "mcm2"}
    assert on_the_gpu(Devices("gpu"), paper) == able


def test_a_run_that_is_given_a_gpu_is_told_how_to_send_it_every_fit(install_cards, studies):
    install_cards(H100)
    tasks, hint = studies["paper"].tasks, "`--config device=gpu` sends all the fits of gplvm, cgnn"
    assert hint in Devices("auto").describe(tasks, offered=True)
    assert hint not in Devices("auto").describe(tasks)
    assert hint not in Devices("gpu").describe(tasks, offered=True)
    assert "mcm2 (bci-default)" in Devices("gpu").describe(tasks)


def test_choosing_loads_no_library_that_would_keep_a_cards_memory(install_cards):
    install_cards()
    code = "import sys; from whichway.replication.study.devices import *; print(why_not_the_gpu())"
    loaded = subprocess.check_output([sys.executable, "-c", f"{code}; print(*sys.modules)"])
    assert not {b"jax", b"torch", b"tensorflow"} & set(loaded.split())
