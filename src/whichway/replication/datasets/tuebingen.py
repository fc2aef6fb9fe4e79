"""CE-Tueb: the 99 Tübingen pairs that Dhir et al. use, from the copy inside the cdt package."""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from whichway.base.errors import NotInstalledError
from whichway.replication.datasets.formats import read_ce_files
from whichway.replication.datasets.labelled import LabelledPair

# cdt numbers its pairs 1 to 99: the first 104 official ones without the five pairs of vectors.
OFFICIAL_IDS = tuple(number for number in range(1, 105) if number not in (52, 53, 54, 55, 71))

# Pairs cut from one data set, whose official weights sum to 1. Every other pair stands alone.
_SOURCES = {
    "dwd": (1, 2, 3, 4, 20, 21),
    "abalone": range(5, 12),
    "census": (12, 17),
    "auto-mpg": range(13, 17),
    "arrhythmia": range(22, 25),
    "concrete": range(25, 33),
    "liver": range(33, 38),
    "pima": range(38, 42),
    "furtwangen": (42, 77),
    "reanalysis": range(43, 47),
    "ozone": range(49, 52),
    "undata": (*range(56, 65), 73, 74, 75),
    "stocks": range(65, 68),
    "moffat": range(78, 81),
    "mahecha": range(81, 84),
    "solly": range(89, 93),
    "tarim": range(94, 97),
    "ball-track": (97, 98, 102, 103, 104),
}


def read_tuebingen() -> list[LabelledPair]:
    """The pairs under their official ids, cause first, with no weights."""
    package = find_spec("cdt")  # importing it would take seconds, and needs torch
    if package is None or package.origin is None:
        raise NotInstalledError(
            'the Tübingen pairs come with the cdt package: run pip install ".[baselines]"'
        )
    folder = Path(package.origin).parent / "data" / "resources"
    pairs = read_ce_files(folder / "Tuebingen_pairs.csv", folder / "Tuebingen_targets.csv")
    source = {number: name for name, numbers in _SOURCES.items() for number in numbers}
    return [
        replace(pair, name=str(number), group=source.get(number, f"pair-{number}"))
        for number, pair in zip(OFFICIAL_IDS, pairs, strict=True)
    ]
