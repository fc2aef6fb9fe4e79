"""A set of columns that is cheap to hash, since the search caches every step by such sets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator


class ColumnSet(int):
    """An immutable set of column numbers, as an integer whose bit i stands for column i.

    A frozenset of 100 columns would take a hundred times the memory.
    """

    __slots__ = ()

    @classmethod
    def of(cls, columns: Iterable[int]) -> ColumnSet:
        return cls(sum(1 << int(at) for at in set(columns)))

    def __contains__(self, column: int) -> bool:
        return self >> column & 1 == 1

    def __iter__(self) -> Iterator[int]:
        rest = int(self)
        while rest:
            lowest = rest & -rest
            yield lowest.bit_length() - 1
            rest ^= lowest

    def __len__(self) -> int:
        return self.bit_count()

    def __or__(self, other: int) -> ColumnSet:
        return ColumnSet(int.__or__(self, other))

    def __and__(self, other: int) -> ColumnSet:
        return ColumnSet(int.__and__(self, other))

    def __sub__(self, other: int) -> ColumnSet:
        return ColumnSet(int.__and__(self, ~other))

    def plus(self, column: int) -> ColumnSet:
        return ColumnSet(int.__or__(self, 1 << column))

    def minus(self, column: int) -> ColumnSet:
        return ColumnSet(int.__and__(self, ~(1 << column)))


EMPTY = ColumnSet()
Parents = list[ColumnSet]  # a graph: the parents of each column


def edges_of(parents: Parents) -> list[tuple[int, int]]:
    return [(cause, effect) for effect, own in enumerate(parents) for cause in own]
