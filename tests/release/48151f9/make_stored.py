"""Make `stored.tar.xz`, which holds what a user of release 48151f9 has on disk.

    git worktree add ../release 48151f9
    PYTHONPATH=$PWD/../release/src python tests/release/48151f9/make_stored.py ../release

Only that release may write the archive. Made by later code, it would prove nothing.
"""

import json
import pickle
import runpy
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

import whichway

HERE = Path(__file__).parent
PLAIN = {"group": False, "time": False, "lags": 0}
PLAIN_FLAGS = ("--group", "none", "--time", "none", "--lags", "0")


def trial():
    """Age raises the dose, and both raise the response. The arms were drawn by lot."""
    rng = np.random.default_rng(0)
    age = rng.uniform(-2, 2, 300)
    dose = age + rng.uniform(-2, 2, 300)
    treated, arm = rng.integers(2, size=300), rng.integers(3, size=300)
    columns = {
        "age": age,
        "dose": dose,
        "response": 2 * dose + 3 * age + rng.normal(0, 0.5, 300),
        "treated": treated,
        "arm": np.array(["a", "b", "c"])[arm],
        "gain": 3 * treated + 2 * arm + age + rng.normal(0, 0.5, 300),
        "cured": np.where(rng.random(300) < 0.2 + 0.5 * treated, "yes", "no"),
    }
    return pd.DataFrame(columns).round(4)


def panel():
    """Within a patient, the response rises by 2 with the dose. Between patients, it falls."""
    rng = np.random.default_rng(1)
    patient = np.repeat(np.arange(30), 6)
    level = rng.normal(0, 2, 30)[patient]
    dose = level + rng.uniform(-1, 1, 180)
    columns = {
        "patient": [f"p{number}" for number in patient],
        "dose": dose,
        "response": 2 * dose - 5 * level + rng.normal(0, 0.3, 180),
    }
    return pd.DataFrame(columns).round(4)


def river():
    """Rain raises the level a day later."""
    rain, noise = np.random.default_rng(2).normal(size=(2, 150))
    days = pd.date_range("2020-01-01", periods=150)
    columns = {"rain": rain.round(4), "level": (np.roll(rain, 1) + noise / 2).round(4)}
    return pd.DataFrame({"date": days} | columns)


def store_tables(release, folder):
    for table in (trial, panel, river):
        table().to_csv(folder / f"{table.__name__}.csv", index=False)


def store_graph_files(release, folder):
    """One graph that tiers direct, and one whose edge between age and dose is open."""
    rng = np.random.default_rng(3)
    age, shock, error = rng.normal(size=(3, 300))
    dose = age + shock
    linear = pd.DataFrame({"age": age, "dose": dose, "response": 2 * dose + 3 * age + error / 2})
    linear.round(4).to_csv(folder / "linear.csv", index=False)
    asked = {
        "directed": ["trial.csv", "--tier", "age", "--tier", "dose", "--tier", "response"],
        "open": ["linear.csv", "--tier", "age", "dose", "--tier", "response"],
    }
    (folder / "graphs").mkdir()
    command = [Path(sys.executable).with_name("whichway"), "graph"]
    for name, words in asked.items():
        for suffix in ("json", "dot", "gml", "csv"):
            options = "--columns", *linear, *PLAIN_FLAGS, "--out", f"graphs/{name}.{suffix}"
            subprocess.run([*command, *words, *options], cwd=folder, check=True)
    edges = pd.read_csv(folder / "graphs/open.csv")
    assert edges["directed"].tolist().count(False) == 1


def store_results(release, folder):
    plain, grouped, days = trial(), panel(), river()
    linear, few, dated = pd.read_csv(folder / "linear.csv"), plain.head(60), days.set_index("date")
    tiers = [["age"], ..., ["response"]]
    opened = whichway.graph(linear, tiers=[["age", "dose"], ["response"]], **PLAIN)
    results = {
        "direction-group": whichway.direction(
            grouped["dose"], grouped["response"], "instant", group=grouped["patient"], lags=0
        ),
        "direction-lags": whichway.direction(
            dated["rain"], dated["level"], "instant", group=False, lags=2
        ),
        "direction-gplvm": whichway.direction(
            few["dose"], few["response"], "gplvm", group=False, lags=0
        ),
        "graph-group": whichway.graph(grouped, group="patient", time=False, lags=0),
        "graph-lags": whichway.graph(days, group=False, time="date", lags=2),
        "graph-tiers": whichway.graph(plain[[*linear]], tiers=tiers, **PLAIN),
        "graph-open": opened,
        "effect-slope": whichway.effect(plain, "dose", "response", given=["age"], group=False),
        "effect-at": whichway.effect(
            plain, "dose", "response", given=["age"], at=(-1, 1), group=False
        ),
        "effect-two-arms": whichway.effect(plain, "treated", "gain", given=["age"], group=False),
        "effect-several-arms": whichway.effect(plain, "arm", "gain", group=False),
        "effect-yes-or-no": whichway.effect(plain, "treated", "cured", group=False),
        "effect-group": whichway.effect(grouped, "dose", "response", group="patient"),
        "effect-open-edge": whichway.effect(linear, "dose", "response", graph=opened, group=False),
    }
    assert results["effect-open-edge"].to_dict()["alternatives"]
    (folder / "pickles").mkdir()
    for name, result in results.items():
        (folder / f"pickles/{name}.pickle").write_bytes(pickle.dumps(result))
        (folder / f"pickles/{name}.json").write_text(json.dumps(result.to_dict()))


def store_studies(release, folder):
    """A study of pairs with a variant, and `graph` and `covariates` on very little data."""
    shutil.copy(release / "config/config.yaml", folder / "released-config.yaml")
    shutil.copytree(release / "docs/examples/pairs", folder / "pairs")
    shipped = yaml.safe_load((folder / "released-config.yaml").read_text())
    tiny = {"kind": "panel-delayed", "tables": 2, "columns": 3, "rows": 200, "waves": 5, "lags": 1}
    methods = ["instant", "gplvm", "mcm1", "short-reci"]
    config = {
        "datasets": {"my-pairs": {"label": "My pairs", "folder": "pairs"}},
        "methods": {"short-reci": {"variant_of": "reci", "settings": {"max_rows": 40}}},
        "studies": {
            "mine": {
                "max_rows": 60,
                "runs": [{"datasets": ["my-pairs"], "methods": methods, "pairs": 1}],
                "tables": [],
                "figures": [],
            }
        },
        "graph": {
            "generated": dict.fromkeys(shipped["graph"]["generated"])
            | {"tiny": tiny | {"peers": ["Granger"]}},
            "real": [],
        },
        "covariates": {
            "rows": 100,
            "scenarios": dict.fromkeys(shipped["covariates"]["scenarios"])
            | {"step": {"instant": 2}},
        },
    }
    (folder / "study.json").write_text(json.dumps(config, indent=2))
    options = ["--snakefile", release / "Snakefile", "--configfile", "study.json", "--cores", "2"]
    targets = ["mine", "graph", "covariates"]
    subprocess.run([sys.executable, "-m", "snakemake", *targets, *options], cwd=folder, check=True)


if __name__ == "__main__":
    release = Path(sys.argv[1]).resolve()
    assert Path(whichway.__file__).is_relative_to(release), "put the release on PYTHONPATH"
    anonymous = runpy.run_path(HERE.parent / "make_stored.py")["anonymous"]
    with tempfile.TemporaryDirectory() as scratch:
        for store in (store_tables, store_graph_files, store_results, store_studies):
            store(release, Path(scratch))
        with tarfile.open(HERE / "stored.tar.xz", "w:xz") as archive:
            archive.add(scratch, ".", filter=anonymous)
