"""Read a benchmark's folder, in the layout that its authors published, or in ours."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whichway.base.errors import InputError, unknown_name
from whichway.replication.datasets.csv_folder import read_csv_folder
from whichway.replication.datasets.labelled import LabelledPair, as_number, as_truth, as_weight

Reader = Callable[[Path], list[LabelledPair]]


def read_ce(folder: Path) -> list[LabelledPair]:
    """The cause-effect challenge's `*_pairs.csv` and `*_targets.csv`."""
    return read_ce_files(_only(folder, "*_pairs.csv"), _only(folder, "*_targets.csv"))


def read_ce_files(pairs_file: Path, targets_file: Path) -> list[LabelledPair]:
    """A row is an id and two cells, each a column's values with spaces between them."""
    rows = _table(pairs_file, columns=3, dtype=str, keep_default_na=False)
    targets = read_ce_targets(targets_file)
    if len(values := rows.columns[1].split()) > 1 and isinstance(as_number(values[0]), float):
        raise InputError(f"{pairs_file} must start with a header, such as SampleID,A,B")
    pairs = []
    for name, first, second in rows.iloc[:, :3].itertuples(index=False):
        truth = as_truth(targets.get(name), f"{targets_file.name}, {name!r}")
        x, y = _numbers(first.split()), _numbers(second.split())
        pairs.append(LabelledPair(name.removeprefix("pair"), x, y, truth))
    return pairs


def read_ce_targets(targets_file: Path) -> dict[str, str]:
    labels = _table(targets_file, columns=2, dtype=str, keep_default_na=False)
    return dict(zip(labels.iloc[:, 0], labels.iloc[:, 1], strict=True))


def read_mooij(folder: Path) -> list[LabelledPair]:
    """`pairmeta.txt` and a `pairNNNN.txt` for each line. Pairs of vectors are left out."""
    pairs = []
    for line in read_pairmeta(folder).itertuples():
        if line.cause != line.last_cause or line.effect != line.last_effect:
            continue
        first, second = sorted((line.cause, line.effect))
        table = _table(folder / f"pair{line.id:04d}.txt", columns=second, sep=r"\s+", header=None)
        x, y = _columns(table, first - 1, second - 1)
        weight = as_weight(line.weight, f"pairmeta.txt, pair {line.id}")
        pairs.append(LabelledPair(str(line.id), x, y, 1 if line.cause == first else -1, weight))
    return pairs


def read_pairmeta(folder: Path) -> pd.DataFrame:
    """Each pair's id, the first and last column of its cause and of its effect, and its weight."""
    whole = dict.fromkeys(["id", "cause", "last_cause", "effect", "last_effect"], int)
    types = {**whole, "weight": float}
    return _table(folder / "pairmeta.txt", sep=r"\s+", names=list(types), dtype=types)


def read_tagasovska(folder: Path) -> list[LabelledPair]:
    """Line N of `pairs_gt.txt` is 1 when the first data column of `pair_N.txt` is the cause.

    The header says `x_pa`, `x_child` in either case, and a column of row names comes first.
    """
    pairs = []
    for number, label in enumerate(_table(folder / "pairs_gt.txt", header=None)[0], 1):
        if label not in (0, 1):
            raise InputError(f"pairs_gt.txt, line {number}: expected 0 or 1, not {label!r}")
        x, y = _columns(_table(folder / f"pair_{number}.txt", columns=3), 1, 2)
        pairs.append(LabelledPair(str(number), x, y, 1 if label else -1))
    return pairs


def read_prior_samples(folder: Path) -> list[LabelledPair]:
    """Dhir et al.'s `gplvm_pairs.npy`, of shape (pairs, rows, 2), and `target_pairs.npy`."""
    values, targets = (np.load(_only(folder, f"{stem}_pairs.npy")) for stem in ("gplvm", "target"))
    if values.ndim != 3 or values.shape[2] != 2:
        raise InputError(f"gplvm_pairs.npy must have shape (pairs, rows, 2), not {values.shape}")
    if targets.size != len(values):
        raise InputError(f"target_pairs.npy has {targets.size} labels for {len(values)} pairs")
    return [
        LabelledPair(str(number), pair[:, 0], pair[:, 1], as_truth(target, "target_pairs.npy"))
        for number, (pair, target) in enumerate(zip(values, targets.ravel(), strict=True), 1)
    ]


READERS: dict[str, Reader] = {
    "csv": read_csv_folder,
    "ce": read_ce,
    "mooij": read_mooij,
    "tagasovska": read_tagasovska,
    "npy": read_prior_samples,
}


def read_benchmark(folder: Path, layout: str) -> list[LabelledPair]:
    if layout not in READERS:
        raise unknown_name("format", layout, READERS)
    return READERS[layout](folder)


def _table(path: Path, *, columns: int = 1, **options: Any) -> pd.DataFrame:
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            # pandas' default parser can be off in the last digit, which float() never is.
            table = pd.read_csv(path, float_precision="round_trip", index_col=False, **options)
    except pd.errors.ParserWarning:
        raise InputError(f"{path} has more cells in its rows than columns by name") from None
    except FileNotFoundError:
        raise InputError(f"{path} is missing") from None
    except ValueError as error:
        raise InputError(f"cannot read {path}: {str(error).strip()}") from error
    if table.shape[1] < columns:
        raise InputError(f"{path} must have {columns} columns, not {table.shape[1]}")
    return table


def _only(folder: Path, pattern: str) -> Path:
    found = list(folder.glob(pattern))
    if len(found) != 1:
        raise InputError(f"{folder} must hold one file named {pattern}, not {len(found)}")
    return found[0]


def _columns(table: pd.DataFrame, *positions: int) -> list[np.ndarray]:
    return [_numbers(table.iloc[:, position].tolist()) for position in positions]


def _numbers(cells: list[Any]) -> np.ndarray:
    """The cells as floats. Text stays in place, so that the pair's check can name its row."""
    try:
        return np.array(cells, dtype=np.float64)
    except ValueError:
        return np.array([as_number(cell) for cell in cells], dtype=object)
