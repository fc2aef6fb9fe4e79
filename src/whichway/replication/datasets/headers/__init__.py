"""Invented headers of tables, with the order of their columns. All of them are model-written.

A line is `field: a b < c < d e`, in which no column can cause one of an earlier tier. The models
were asked to recall no public table.
"""

from importlib.resources import files
from typing import NamedTuple

_FILES = ("business.txt", "health.txt", "nature.txt", "society.txt")
_TERSE_FILES = ("studies.txt", "languages.txt")
_KEPT_OUT_ONE_IN = 10  # of the headers in `_FILES`


class Header(NamedTuple):
    tiers: list[list[str]]
    terse: bool  # it has short and common names, as most real tables do
    kept_out: bool  # of all training, so that it can test the weights

    @property
    def names(self) -> list[str]:
        return [name for tier in self.tiers for name in tier]


def read_headers() -> list[Header]:
    headers = []
    for file in (*_FILES, *_TERSE_FILES):
        lines = files(__package__).joinpath(file).read_text("utf-8").splitlines()
        terse = file in _TERSE_FILES
        for number, line in enumerate(lines, 1):
            tiers = [tier.split() for tier in line.partition(": ")[2].split(" < ")]
            headers.append(Header(tiers, terse, not terse and number % _KEPT_OUT_ONE_IN == 0))
    return headers
