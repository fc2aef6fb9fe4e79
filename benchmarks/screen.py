"""Time a screen with `instant`, against the same pairs judged one after another.

python benchmarks/screen.py [--columns 100] [--rows 1000]
"""

import argparse
import time

import numpy as np
import pandas as pd

import whichway


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--columns", type=int, default=100)
    parser.add_argument("--rows", type=int, default=1000)
    options = parser.parse_args()
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(options.rows, 5)) @ rng.normal(size=(5, options.columns))
    frame = pd.DataFrame(np.tanh(factors) + 0.3 * rng.normal(size=factors.shape)).round(2)

    started = time.perf_counter()
    pairs = len(whichway.screen(frame, "instant"))
    seconds = time.perf_counter() - started
    started = time.perf_counter()
    for column in frame.columns[1:]:
        whichway.direction(frame[0], frame[column], "instant")
    each = (time.perf_counter() - started) / (options.columns - 1)
    print(
        f"{pairs:,} pairs in {seconds:.0f} s, {pairs * each / seconds:.1f} times as fast as in turn"
    )


if __name__ == "__main__":
    main()
