"""Time this clone beside another checkout, such as that of the last release.

    git worktree add ../release COMMIT
    python benchmarks/against.py ../release [example] [quick]

`example` is the README's first example without `--plot`, on the clock. `quick` is that study from
an empty cache, in CPU time. Both checkouts use this environment's libraries, and two cores.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parents[1]
EXAMPLE = ["direction", str(HERE / "examples/greenhouse.csv"), "-x", "light", "-y", "growth"]
CORES, FIRST_RUNS, LATER_RUNS = 2, 2, 3


def run(tree: Path, words: list[str], folder: str) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""

    def cpu_seconds() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    own = {
        "PYTHONPATH": f"{tree}/src",
        "WHICHWAY_CACHE": f"{folder}/cache",
        "WHICHWAY_OFFLINE": "1",
    }
    clock, cpu = time.perf_counter(), cpu_seconds()
    words = [sys.executable, *words]
    subprocess.run(words, cwd=folder, env=os.environ | own, check=True, capture_output=True)
    return time.perf_counter() - clock, cpu_seconds() - cpu


def example(tree: Path) -> dict[str, float]:
    scripts = tomllib.loads((tree / "pyproject.toml").read_text())["project"]["scripts"]
    module, function = scripts["whichway"].split(":")
    words = ["-c", f"import sys, {module}; sys.exit({module}.{function}())", *EXAMPLE]
    with tempfile.TemporaryDirectory() as folder:
        first, *later = (run(tree, words, folder)[0] for _ in range(1 + LATER_RUNS))
    return {"The example, first run": first, "The example, later runs": median(later)}


def quick(tree: Path) -> dict[str, float]:
    words = ["-m", "snakemake", "quick", "-s", f"{tree}/Snakefile", "--cores", str(CORES)]
    with tempfile.TemporaryDirectory() as folder:
        clock, cpu = run(tree, words, folder)
    return {"`quick`, CPU time": cpu, "`quick`, on the clock": clock}


def main(other: str, *cases: str) -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    trees = Path(other).resolve(), HERE
    for tree in trees:
        subprocess.run([sys.executable, "-m", "compileall", "-q", tree / "src"], check=True)
    print("| Case | The other, s | This clone, s | Ratio |\n|---|--:|--:|--:|")
    for name in cases or ("example", "quick"):
        measure, repeats = {"example": (example, FIRST_RUNS), "quick": (quick, 1)}[name]
        rounds = [[measure(tree) for tree in trees] for _ in range(repeats)]
        for case in rounds[0][0]:
            theirs, ours = (median(each[side][case] for each in rounds) for side in (0, 1))
            print(f"| {case} | {theirs:.2f} | {ours:.2f} | {ours / theirs:.0%} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
