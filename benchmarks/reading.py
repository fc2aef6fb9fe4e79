"""The CPU time to read every column of a long table, against another checkout's.

python benchmarks/reading.py OTHER_CHECKOUT/src [--rows 1000000]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

READ = """
import sys, time
import pandas as pd
from whichway.analysis.read.frame import from_frame
from whichway.analysis.read.file import read_table

frame = pd.read_pickle(sys.argv[1]) if sys.argv[1].endswith(".pkl") else None
start = time.process_time()
table = read_table(sys.argv[1]) if frame is None else from_frame(frame)
[column.as_column() for column in table.columns]
print(time.process_time() - start)
"""


def write_tables(folder: Path, rows: int) -> None:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, 2)).round(4), columns=["x", "y"])
    frame.to_csv(folder / "numbers.csv", index=False)
    frame["site"] = rng.choice(["north", "south", "east"], rows)
    frame.to_csv(folder / "labels.csv", index=False)
    frame.to_pickle(folder / "labels.pkl")
    frame["time"] = pd.date_range("2020", periods=rows, freq="min")
    frame.to_csv(folder / "times.csv", index=False)


def seconds(source: Path, table: Path) -> float:
    environment = os.environ | {"PYTHONPATH": str(source)}
    return float(subprocess.check_output([sys.executable, "-c", READ, table], env=environment))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("--rows", type=int, default=1_000_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_tables(Path(folder), options.rows)
        for table in sorted(Path(folder).iterdir()):
            ours = seconds(Path(__file__).parents[1] / "src", table)
            other = seconds(options.other, table)
            print(f"{table.name:<12} {ours:5.2f} s against {other:5.2f} s: {ours / other:.2f}")


if __name__ == "__main__":
    main()
