"""The config's keys `graph` and `covariates`, spelt out as data sets and studies.

These data sets are named as in `graph.curved`. A user's names have no dot, so none can clash.
"""

from collections.abc import Mapping
from typing import Any

from whichway.base.errors import InputError
from whichway.replication.study.searchers import OURS, PEERS

_USUAL_SET = {"tables": 20, "columns": 10, "rows": 1000, "resamples": 0, "lags": 0, "waves": 5}

Entries = dict[str, dict[str, Any]]


def spelt_out(config: Mapping[str, Any]) -> dict[str, Any]:
    """Return the config with both studies, unless it has its own of that name or empties them."""
    datasets, studies = dict(config["datasets"]), dict(config["studies"])
    for name, (sets, runs), tables in [
        ("graph", _graph(config["graph"], config["seed"]), ["generated", "real"]),
        ("covariates", _covariates(config["covariates"], config["seed"]), ["scenarios"]),
    ]:
        datasets |= sets
        usual: dict[str, Any] = {"methods": {}, "max_rows": None, "download": True, "figures": []}
        if runs:
            studies.setdefault(name, {"runs": runs, "tables": tables, **usual})
    return {**config, "datasets": datasets, "studies": studies}


def _graph(entry: Mapping[str, Any], seed: int) -> tuple[Entries, list[Any]]:
    generated = entry["generated"].items()
    sets = {f"graph.{name}": _USUAL_SET | own | {"seed": seed} for name, own in generated if own}
    sets |= {f"graph.real.{name}": {"real": name, "tables": 1} for name in entry["real"]}
    runs = []
    for name, each in sets.items():
        peers, skipped = each.pop("peers", PEERS), each.pop("skip", [])
        if "Granger" in peers and not each["lags"]:
            raise InputError(f"the set {short_name(name)!r} needs lags for its peer Granger")
        methods = [OURS, *(peer for peer in peers if peer not in skipped)]
        runs.append({"datasets": [name], "methods": methods})
        each["label"] = short_name(name)
    return sets, runs


def _covariates(entry: Mapping[str, Any], seed: int) -> tuple[Entries, list[Any]]:
    sets, runs = {}, []
    for scenario, counts in entry["scenarios"].items():
        if wanted := {method: pairs for method, pairs in (counts or {}).items() if pairs}:
            name, sizes = f"covariates.{scenario}", {"pairs": max(wanted.values())}
            sets[name] = {"scenario": scenario, "rows": entry["rows"], "seed": seed, **sizes}
            runs += [{"datasets": [name], "methods": [m], "pairs": n} for m, n in wanted.items()]
    return sets, runs


def short_name(dataset: str) -> str:
    """Return a data set's name as the user knows it."""
    return dataset.rpartition(".")[2]
