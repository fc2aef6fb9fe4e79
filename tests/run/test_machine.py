import subprocess
import sys
from types import SimpleNamespace

import pytest

from whichway.methods.registry import get_method
from whichway.run import machine, worker


@pytest.fixture
def install(tmp_path, monkeypatch):
    """A stand-in for nvidia-smi, and for the entry point of JAX's plugin."""

    def install(listing="NVIDIA H100, 550.54", status=0, plugins=("xla_cuda12",), **variables):
        (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\necho '{listing}'\nexit {status}\n")
        (tmp_path / "nvidia-smi").chmod(0o755)
        for name in ("CUDA_VISIBLE_DEVICES", "JAX_PLATFORMS"):
            monkeypatch.delenv(name, raising=False)
        for name, value in (variables | {"PATH": str(tmp_path)}).items():
            monkeypatch.setenv(name, value)
        found = [SimpleNamespace(name=name) for name in plugins]
        monkeypatch.setattr(machine, "entry_points", lambda group: found)

    machine._gpu.cache_clear()
    yield install
    machine._gpu.cache_clear()


@pytest.mark.parametrize(
    ("setup", "device", "words"),
    [
        ({}, "gpu", "the GPU (NVIDIA H100) for"),
        ({"status": 9}, "cpu", "No NVIDIA GPU"),
        ({"CUDA_VISIBLE_DEVICES": ""}, "cpu", "H100) is not used: CUDA_VISIBLE_DEVICES"),
        ({"JAX_PLATFORMS": "cpu"}, "cpu", "not used: JAX_PLATFORMS"),
        ({"plugins": []}, "cpu", "`cuda` extra"),
        ({"listing": "Tesla K80, 470.82"}, "cpu", "driver is version 470.82"),
    ],
)
def test_a_gpu_that_is_not_used_has_its_reason(install, setup, device, words):
    install(**setup)
    chosen, sentence = machine.choose_device("auto")
    assert chosen == device and words in sentence


def test_the_config_and_conda_overrule_what_is_found(install):
    install()
    assert "the config's device is cpu" in machine.choose_device("cpu")[1]
    assert machine.choose_device("auto", in_conda=True)[0] == "cpu"
    install(plugins=[])
    assert machine.choose_device("gpu")[0] == "gpu"


def test_choosing_does_not_import_jax():
    ask = "from whichway.run.machine import *; choose_device('auto'); print('jax' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", ask], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("name", "torch_has_it", "used"),
    [("cgnn", False, "cpu"), ("cgnn", True, "gpu"), ("gplvm", False, "gpu"), ("gp", True, "cpu")],
)
def test_a_fit_is_recorded_where_it_ran(monkeypatch, name, torch_has_it, used):
    cuda = SimpleNamespace(is_available=lambda: torch_has_it)
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(cuda=cuda))
    assert worker._device_used(get_method(name), "gpu") == used
