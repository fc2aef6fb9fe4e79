"""Which device a study can use, and what a fit ran on."""

import os
import platform
import re
import shutil
import subprocess
import sys
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from whichway.engines.contract import Device

_STACKS = ("numpy", "scipy", "jax", "tensorflow", "gpflow", "nifty8", "cdt", "torch", "sklearn")


def find_device() -> Device:
    """A GPU if JAX could use one. JAX itself is not asked: it would keep the GPU's memory."""
    hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    if hidden or os.environ.get("JAX_PLATFORMS") == "cpu" or not _gpu():
        return "cpu"
    plugins = entry_points(group="jax_plugins")
    return "gpu" if any("cuda" in plugin.name for plugin in plugins) else "cpu"


def describe_machine(device: Device) -> dict[str, str]:
    """The hardware, and the versions of the numerical packages that this process has loaded."""
    versions = {name: getattr(sys.modules.get(name), "__version__", None) for name in _STACKS}
    return {
        "device": device,
        "hardware": _gpu() if device == "gpu" else processor(),
        "python": platform.python_version(),
        **{name: str(version) for name, version in versions.items() if version},
    }


@cache
def processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.processor() or platform.machine()


@cache
def _gpu() -> str:
    """The name of the first NVIDIA GPU, or nothing."""
    if not shutil.which("nvidia-smi"):
        return ""
    command = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    listed = subprocess.run(command, capture_output=True, text=True)
    return listed.stdout.partition("\n")[0] if listed.returncode == 0 else ""
