"""Make `stored.tar.xz`, which holds what a user of release 52a8257 has on disk.

    git worktree add ../release 52a8257
    PYTHONPATH=$PWD/../release/src python tests/release/make_stored.py ../release

Only that release may write the archive. Made by later code, it would prove nothing.
"""

import json
import pickle
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pandas as pd

import whichway

PICKLED = ("auto", "gplvm", "mcm1", "sloppy")
STUDY = {
    "datasets": {"my-pairs": {"label": "My pairs", "folder": "docs/examples/pairs"}},
    "methods": {"picky": {"file": "picky.py", "settings": {"power": 3}}},
    "studies": {
        "mine": {
            "runs": [
                {
                    "datasets": ["my-pairs"],
                    "methods": ["gplvm", "auto", "gp", "mcm1"],
                    "pairs": 2,
                },
                {"datasets": ["my-pairs"], "methods": ["sloppy", "cdci", "picky"]},
            ],
            "tables": ["accuracy"],
            "figures": [],
        }
    },
}
# A user's method that records each call, and fails on the pair "arch".
PICKY = """\
import numpy as np


def score(x, y, seed, power):
    with open("picky.calls", "a") as file:
        print(seed, file=file)
    if np.mean(x**3) < -0.3:
        raise ValueError("too skewed")
    return np.mean(np.abs(y) ** power - np.abs(x) ** power)
"""


def store_study(release, folder):
    shutil.copy(release / "config/config.yaml", folder / "released-config.yaml")
    shutil.copytree(release / "docs/examples", folder / "docs/examples")
    (folder / "picky.py").write_text(PICKY)
    (folder / "study.json").write_text(json.dumps(STUDY, indent=2))
    options = ["--snakefile", release / "Snakefile", "--configfile", "study.json", "--cores", "1"]
    subprocess.run([sys.executable, "-m", "snakemake", "mine", *options], cwd=folder, check=True)
    (folder / "picky.calls").unlink()


def store_old_scores(release, folder):
    """The Tübingen rows of the release's `extended` study, with all its diagnostic columns."""
    source, target = release / "results/reference/extended", folder / "results/extended"
    target.mkdir()
    shutil.copy(source / "study.json", target)
    scores = pd.read_csv(source / "scores.csv", dtype=str, keep_default_na=False)
    kept = scores.query("dataset == 'ce-tueb' and method in ('auto', 'gplvm', 'sloppy', 'cdci')")
    kept.to_csv(target / "scores.csv", index=False)


def store_results(release, folder):
    data = pd.read_csv(release / "examples/greenhouse.csv").head(60)
    (folder / "pickles").mkdir()
    for method in PICKLED:
        result = whichway.direction(data["light"], data["growth"], method=method)
        (folder / f"pickles/{method}.pickle").write_bytes(pickle.dumps(result))
        (folder / f"pickles/{method}.json").write_text(json.dumps(result.to_dict()))


def anonymous(member):
    """Without the logs and caches, which name this machine's folders, and with one old date."""
    parts = Path(member.name).parts
    if parts[:1] == (".snakemake",) and parts[1:2] not in ((), ("metadata",)):
        return None
    if member.name.endswith(".log"):
        return None
    return member.replace(mtime=1_700_000_000, uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    release = Path(sys.argv[1]).resolve()
    assert Path(whichway.__file__).is_relative_to(release), "put the release on PYTHONPATH"
    with tempfile.TemporaryDirectory() as scratch:
        for store in (store_study, store_old_scores, store_results):
            store(release, Path(scratch))
        with tarfile.open(Path(__file__).with_name("stored.tar.xz"), "w:xz") as archive:
            archive.add(scratch, ".", filter=anonymous)
