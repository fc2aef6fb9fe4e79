"""What a fit ran on."""

import platform
import re
import sys
from functools import cache
from pathlib import Path

from whichway.methods.terms import Device
from whichway.replication.study.cards import visible_cards

_STACKS = ("numpy", "scipy", "jax", "tensorflow", "gpflow", "nifty8", "cdt", "torch", "sklearn")


def describe_machine(device: Device) -> dict[str, str]:
    """The hardware, and the versions of the numerical packages that this process has loaded."""
    versions = {name: getattr(sys.modules.get(name), "__version__", None) for name in _STACKS}
    return {
        "device": device,
        "hardware": visible_cards()[0].name if device == "gpu" else processor(),
        "python": platform.python_version(),
        **{name: str(version) for name, version in versions.items() if version},
    }


@cache
def processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.processor() or platform.machine()
