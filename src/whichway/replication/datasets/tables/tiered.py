"""Five real tables, in which an edge from a later tier of columns to an earlier one is wrong.

The tables and their tiers are from cmu-phil/example-causal-datasets (CC0), whose maintainers call
the tiers work in progress. `tiers.csv` restates them in the tables' own column names.
"""

import csv
from pathlib import Path

from whichway.replication.datasets.fetch import Source

_URL = (
    "https://raw.githubusercontent.com/cmu-phil/example-causal-datasets/"
    "a23adc349a23fc34d258193b45c60522ca6355b4/real/{}/data/"
)
_FILES = {
    "abalone": (
        "abalone.mixed.maximum.3.txt",
        "2ddd81907addd2f59b3b45b3313815baf0480c68472631a0a9746b0a75aa0cab",
    ),
    "algerian-forest-fires": (
        "algerian-forest-fires.mixed.maximum.2.txt",
        "33bc3e1eb28f55d8006105281d5cc1972802a7e6fdd460dd7d4d88946baa563d",
    ),
    "auto-mpg": (
        "auto-mpg.data.mixed.max.3.categories.txt",
        "39f5d63ccbc84fcc0cfb1e8e94e762da89e09a6a2ec79adbac5403a4843e7f42",
    ),
    "wine-quality": (
        "winequality-red-white.mixed.maximum.2.txt",
        "291f46aeda385441a9c711aacdc3140a3fc7f03637aec499100ee9424aabf6c5",
    ),
    "yacht-hydrodynamics": (
        "yacht.hydrodynamics.continuous.txt",
        "5044f9670c8579f15404a88b3be0db14939b9f69fa5c44d43686b82d7931d299",
    ),
}
TABLES = {
    name: Source(f"tables/{name}", _URL.format(name), {file: digest})
    for name, (file, digest) in _FILES.items()
}


def known_order(table: str) -> list[tuple[str, str]]:
    """Return each (earlier, later) of two columns in different tiers."""
    with Path(__file__).with_name("tiers.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["table"] == table]
    tiers = {row["variable"]: int(row["tier"]) for row in rows}
    return [(a, b) for a in tiers for b in tiers if tiers[a] < tiers[b]]
