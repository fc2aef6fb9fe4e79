"""The NVIDIA GPUs that a process may use, and the claim that gives two jobs two of them.

No numerical library is asked: it would keep memory on each card.
"""

import itertools
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import entry_points

from filelock import FileLock, Timeout

from whichway.base.cache import cache_path

_OLDEST_DRIVER = 525
_ANSWER_SECONDS = 60  # nvidia-smi hangs on a card that has stopped answering
# The compute capabilities of the P100, V100, A100, H100 and B200, whose float64 has half the rate
# of their float32. Other cards have 1/32 of it or less, as have two cut-down forms of the H100.
_FAST_FLOAT64, _CUT_DOWN = (6.0, 7.0, 8.0, 9.0, 10.0), {"H20", "H800"}


@dataclass(frozen=True)
class Card:
    name: str
    driver: str
    uuid: str
    capability: float  # 0 if the driver does not say

    @property
    def has_fast_float64(self) -> bool:
        return self.capability in _FAST_FLOAT64 and _CUT_DOWN.isdisjoint(self.name.split())


@cache
def installed_cards() -> tuple[Card, ...]:
    fields = "name,driver_version,uuid"
    rows = _ask(f"{fields},compute_cap") or _ask(fields)  # old drivers refuse the last field
    return tuple(
        Card(name, driver, uuid, _number(*capability)) for name, driver, uuid, *capability in rows
    )


def visible_cards() -> list[Card]:
    """Return those that CUDA_VISIBLE_DEVICES leaves, with the fast ones first."""
    cards = list(installed_cards())
    if (listed := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        cards = []
        for address in listed.split(","):
            card = _named(address.strip())
            if card is None:  # CUDA too reads no further
                break
            cards.append(card)
    return sorted(cards, key=lambda card: not card.has_fast_float64)


def why_not_the_gpu() -> str:
    """Return why no fit could use one, or nothing."""
    if not installed_cards():
        return "nvidia-smi finds none"
    if not visible_cards():
        return "CUDA_VISIBLE_DEVICES hides it"
    if os.environ.get("JAX_PLATFORMS") == "cpu":
        return "JAX_PLATFORMS is cpu"
    if not any("cuda" in plugin.name for plugin in entry_points(group="jax_plugins")):
        return "JAX's CUDA plugin is missing; add the `cuda` extra (docs/replication/cluster.md)"
    driver = visible_cards()[0].driver
    if 0 < _number(driver.partition(".")[0]) < _OLDEST_DRIVER:
        return f"its driver is version {driver}, and CUDA 12 needs {_OLDEST_DRIVER} or later"
    return ""


@contextmanager
def claimed_card() -> Iterator[Card | None]:
    """Hold a card that no other job holds, or else one that the fewest hold.

    Snakemake counts the GPUs that its jobs claim, but does not say which is whose. A claim is a
    lock on a file, so it ends with its process.
    """
    cards, held = visible_cards(), None
    chosen = cards[0] if cards else None
    with suppress(OSError, NotImplementedError):  # a read-only disk, or one without locks
        for turn, card in enumerate(itertools.cycle(cards)):
            name = f"{card.uuid.replace('/', '-')}.{turn // len(cards)}.lock"
            with suppress(Timeout):
                held, chosen = FileLock(cache_path("cards") / name).acquire(timeout=0).lock, card
                break
    try:
        yield chosen
    finally:
        if held:
            held.release()


def _named(address: str) -> Card | None:
    """A number is a place in nvidia-smi's list, which is the one that users and SLURM go by."""
    for index, card in enumerate(installed_cards()):
        if address.startswith("MIG-"):  # a slice of a card, which has an identity of its own
            return replace(card, uuid=address)
        if address == str(index) or (address.startswith("GPU-") and card.uuid.startswith(address)):
            return card
    return None


def _ask(fields: str) -> list[list[str]]:
    if not shutil.which("nvidia-smi"):
        return []
    command = ["nvidia-smi", f"--query-gpu={fields}", "--format=csv,noheader"]
    try:
        listed = subprocess.run(
            command, capture_output=True, text=True, check=True, timeout=_ANSWER_SECONDS
        )
    except subprocess.SubprocessError:
        return []
    rows = (line.split(", ") for line in listed.stdout.splitlines())
    return [row for row in rows if len(row) > fields.count(",")]


def _number(text: str = "") -> float:
    return float(text) if text.replace(".", "", 1).isdigit() else 0.0
