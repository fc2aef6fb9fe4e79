import os
import subprocess
import sys

import pytest

ASK = "from whichway.run.machine import *; print(find_device(), 'jax' in sys.modules)"


@pytest.mark.parametrize(
    ("driver_status", "variables", "device"),
    [
        (0, {}, "gpu"),
        (9, {}, "cpu"),
        (0, {"CUDA_VISIBLE_DEVICES": ""}, "cpu"),
        (0, {"JAX_PLATFORMS": "cpu"}, "cpu"),
    ],
)
def test_a_gpu_is_found_without_jax(tmp_path, driver_status, variables, device):
    (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\necho 'NVIDIA H100'\nexit {driver_status}\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    (tmp_path / "plugin-1.dist-info").mkdir()
    (tmp_path / "plugin-1.dist-info/METADATA").write_text("Name: plugin\n")
    (tmp_path / "plugin-1.dist-info/entry_points.txt").write_text("[jax_plugins]\nxla_cuda12 = a\n")
    paths = {"PATH": f"{tmp_path}:{os.defpath}", "PYTHONPATH": str(tmp_path)}
    found = subprocess.check_output([sys.executable, "-c", ASK], env=paths | variables, text=True)
    assert found.split() == [device, "False"]
