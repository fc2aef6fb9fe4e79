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
_OLDEST_DRIVER = 525


def why_not_the_gpu() -> str:
    """Nothing if JAX could use one. JAX itself is not asked: it would keep the GPU's memory."""
    name, driver = _gpu()
    if not name:
        return "nvidia-smi finds none"
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return "CUDA_VISIBLE_DEVICES hides it"
    if os.environ.get("JAX_PLATFORMS") == "cpu":
        return "JAX_PLATFORMS is cpu"
    if not any("cuda" in plugin.name for plugin in entry_points(group="jax_plugins")):
        return "JAX's CUDA plugin is missing; docs/cluster.md says how to add the `cuda` extra"
    if (major := driver.partition(".")[0]).isdigit() and int(major) < _OLDEST_DRIVER:
        return f"its driver is version {driver}, and CUDA 12 needs {_OLDEST_DRIVER} or later"
    return ""


def choose_device(setting: str, *, in_conda: bool = False) -> tuple[Device, str]:
    """The device for the config's `setting`, and a sentence for the user."""
    name = _gpu()[0]
    if setting == "cpu":
        why = "the config's device is cpu"
    elif setting == "gpu":  # on a cluster, only the jobs can tell
        why = ""
    else:
        why = "the conda environments have no CUDA" if in_conda else why_not_the_gpu()
    if not why:
        gpu = f"the GPU ({name})" if name and setting != "gpu" else "a GPU, as the config asks,"
        return "gpu", f"Device: {gpu} for the methods that can use one, and the CPU for the rest."
    unused = f"The GPU ({name}) is not used: {why}." if name else "No NVIDIA GPU was found here."
    return "cpu", f"Device: the CPU. {unused}"


def describe_machine(device: Device) -> dict[str, str]:
    """The hardware, and the versions of the numerical packages that this process has loaded."""
    versions = {name: getattr(sys.modules.get(name), "__version__", None) for name in _STACKS}
    return {
        "device": device,
        "hardware": _gpu()[0] if device == "gpu" else processor(),
        "python": platform.python_version(),
        **{name: str(version) for name, version in versions.items() if version},
    }


@cache
def processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.processor() or platform.machine()


@cache
def _gpu() -> tuple[str, str]:
    """The name of the first NVIDIA GPU and its driver's version, or two empty strings."""
    if not shutil.which("nvidia-smi"):
        return "", ""
    command = ["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"]
    listed = subprocess.run(command, capture_output=True, text=True)
    name, _, driver = listed.stdout.partition("\n")[0].partition(", ")
    return (name, driver) if listed.returncode == 0 else ("", "")
