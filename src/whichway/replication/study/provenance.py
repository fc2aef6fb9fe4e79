"""What a study's results were made from: code, settings, data and hardware."""

import hashlib
import os
import platform
import subprocess
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import whichway
from whichway.replication.datasets.archive import Entry
from whichway.replication.study.machine import processor

_PACKAGE = Path(whichway.__file__).parent
_REPORTED = (
    *("whichway", "snakemake", "numpy", "scipy", "pandas", "jax", "matplotlib"),
    *("gpflow", "tensorflow", "nifty8", "cdt", "torch", "scikit-learn", "causal-learn"),
)


def provenance(
    outline: Mapping[str, Any],
    entries: Mapping[str, Sequence[Entry]],
    machines: Mapping[str, list[Any]],
) -> dict[str, Any]:
    """Fits may be older than this record or from other nodes, so each method lists its machines."""
    return {
        "study": outline["study"],
        **code_and_hardware(),
        "devices": sorted({each["device"] for found in machines.values() for each in found}),
        "datasets": {
            name: _dataset(dataset, entries.get(name))
            for name, dataset in outline["datasets"].items()
        },
        "methods": {
            name: {
                **method["recipe"],
                "time_limit": method["time_limit"],
                "ran_on": _distinct(machines[name]),
            }
            for name, method in outline["methods"].items()
        },
    }


def code_and_hardware(more_packages: Sequence[str] = ()) -> dict[str, Any]:
    installed = {each.name: each.version for each in reversed(list(distributions()))}
    changes = _git("status", "--porcelain", "--untracked-files=no", ":/", ":!/results")
    return {
        "collected": datetime.now(UTC).isoformat(timespec="seconds"),
        "commit": _git("rev-parse", "HEAD"),
        "uncommitted_changes": None if changes is None else bool(changes),
        "versions": {
            "python": platform.python_version(),
            **{name: installed[name] for name in (*_REPORTED, *more_packages) if name in installed},
        },
        "hardware": {"processor": processor(), "cores": os.cpu_count(), "os": platform.system()},
    }


def _distinct(machines: list[Any]) -> list[dict[str, str]]:
    """Each machine once. Some stages load fewer packages, which makes no other machine."""
    found = {tuple(machine.items()) for machine in machines}
    return [dict(one) for one in sorted(found) if not any(set(one) < set(other) for other in found)]


def _dataset(dataset: Mapping[str, Any], entries: Sequence[Entry] | None) -> dict[str, Any]:
    if entries is None:
        return {"not_run": dataset["not_run"]}
    content = "".join(f"{entry.name} {entry.truth} {entry.digest}\n" for entry in entries)
    return {
        "origin": dataset["origin"],
        "pairs": len(entries),
        "weighted": len({entry.weight for entry in entries}) > 1,
        "sha256": hashlib.sha256(content.encode()).hexdigest(),
    }


def _git(*arguments: str) -> str | None:
    """None outside a clone, or without git."""
    command = ["git", "--no-optional-locks", "-C", str(_PACKAGE), *arguments]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except (FileNotFoundError, subprocess.CalledProcessError):
        return None
