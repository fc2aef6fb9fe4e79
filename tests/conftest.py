import os
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from whichway.base.cache import cache_path
from whichway.methods.runtime.process_state import state_kept
from whichway.replication.datasets.authors_bounds import read_authors_bounds
from whichway.replication.datasets.fetch import Source, fetch, read_digests
from whichway.replication.study import cards

os.environ["WHICHWAY_OFFLINE"] = "1"
os.environ["MPLBACKEND"] = "agg"
# Taken out of the environment, so that only the tests which ask for it see real data.
MIRROR = os.environ.pop("WHICHWAY_DATA_MIRROR", None) or os.environ.get("WHICHWAY_TEST_MIRROR")
if MIRROR:
    os.environ["WHICHWAY_TEST_MIRROR"] = MIRROR = str(Path(MIRROR).resolve())  # for xdist workers


@state_kept()
def pytest_sessionstart():
    """Start JAX as whichway does. If a test started it, sums would take another order."""
    from whichway.methods.runtime.jax_session import jax_session

    with jax_session():
        pass


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Compiled code is shared with the user's cache, but no result of an earlier run is read."""
    folder = tmp_path_factory.mktemp("cache")
    for name in ("traced", "compiled"):
        with suppress(OSError):
            cache_path(name).mkdir(parents=True, exist_ok=True)
            (folder / name).symlink_to(cache_path(name).resolve())
    os.environ["WHICHWAY_CACHE"] = str(folder)


@pytest.fixture(scope="session")
def mirror():
    if not MIRROR:
        pytest.skip("needs public data: set WHICHWAY_DATA_MIRROR")
    return Path(MIRROR)


@pytest.fixture(scope="session")
def authors_bounds(mirror, tmp_path_factory):
    """The bounds that Dhir et al. stored, fetched and read as the workflow does."""
    raw, lists = tmp_path_factory.mktemp("raw"), Path(__file__).parents[1] / "config/digests"
    names = "dhir-2024-results", "ce-labels"
    sources = [Source(name, "", read_digests(lists / f"{name}.txt")) for name in names]
    for source in sources:
        if fetch(source, raw / source.folder, mirror=mirror, download=False):
            pytest.skip(f"needs {source.folder} in the mirror")
    return read_authors_bounds(*sources, raw)


@pytest.fixture
def install_cards(tmp_path, monkeypatch):
    """Stand-ins for nvidia-smi and JAX's plugin. A card is its name and its compute capability."""

    def install(*models, driver="550.54", status=0, plugins=("xla_cuda12",), **variables):
        rows = [
            f"NVIDIA {name}, {driver}, GPU-{number}abc, {capability}"
            for number, (name, capability) in enumerate(models or [("H100", 9.0)])
        ]
        old = 'case "$1" in *compute_cap) exit 2;; esac\n' if float(driver) < 510 else ""
        program = tmp_path / "bin" / "nvidia-smi"
        program.parent.mkdir(exist_ok=True)
        listing = "".join(f"echo '{row.rpartition(', ')[0] if old else row}'\n" for row in rows)
        program.write_text(f"#!/bin/sh\n{old}{listing}exit {status}\n")
        program.chmod(0o755)
        for name in ("CUDA_VISIBLE_DEVICES", "JAX_PLATFORMS"):
            monkeypatch.delenv(name, raising=False)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)
        found = [SimpleNamespace(name=name) for name in plugins]
        monkeypatch.setattr(cards, "entry_points", lambda group: found)
        cards.installed_cards.cache_clear()

    yield install
    cards.installed_cards.cache_clear()
