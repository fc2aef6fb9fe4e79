"""A method's results cannot change while its version stays the same.

Stored work is found by the version, so a change without a new one would leave stale results in
every study and screen. After raising a version, record the new results with

    python tests/methods/test_versions.py METHOD...
"""

import json
import sys
from pathlib import Path

import numpy as np
import pytest

from whichway.data.pair import make_pair
from whichway.engines.contract import Run
from whichway.methods.registry import NAMES, get_method
from whichway.run.evaluator import analyse

PINS = Path(__file__).with_name("pins.json")
BUDGETS = json.loads(Path(__file__).with_name("small_budgets.json").read_text())
x, noise = np.random.default_rng(7).normal(size=(2, 160))
PAIRS = {
    "clean": (x, np.tanh(2 * x) + 0.3 * noise),
    "tied and skewed": (np.round(np.exp(0.7 * x), 1), np.round(x**2 + noise, 1)),
}
# Optimisers stop at slightly different points on different processors, by up to this many nats.
SLACK = {"auto": 0.3, "gplvm": 0.3, "gplvm-gpflow": 0.3, "fnm": 1, "mcm1": 1, "mcm2": 1}
# These stop after a fixed number of steps, which amplify a processor's rounding: a share of each.
DRIFT = {"gplvm-svi": 0.05, "pnl": 0.15, "gpi": 0.02, "cgnn": 0.02}


def results(method):
    """Everything that a study stores of each pair, as numbers."""
    method, found = method.configured(BUDGETS.get(method.name, {})), {}
    for label, columns in PAIRS.items():
        evidence = analyse(method, make_pair(*columns), Run(seed=3)).evidence
        numbers = {"score": evidence.score, **evidence.terms, **evidence.diagnostics}
        numbers |= {"probability": evidence.probability or 0, "notes": len(evidence.notes)}
        found |= {f"{label}: {name}": float(f"{value:.7g}") for name, value in numbers.items()}
    return found


def versions(method):
    return [method.version, *(each.version for each in method.components.values())]


@pytest.mark.parametrize("name", NAMES)
def test_results_are_those_of_the_version(name):
    method, pin = get_method(name), json.loads(PINS.read_text())[name]
    if not method.installed:
        pytest.skip(f"needs the {method.extra} extra")
    assert versions(method) == pin["versions"], "record the new version's results"
    found = results(method)
    assert list(found) == list(pin["results"]), "raise the method's version"
    for key, value in pin["results"].items():
        if name in DRIFT and key.endswith("notes"):
            continue  # whether such a search converges within its steps varies with the processor
        slack = 0.01 if key.endswith(("probability", "notes")) else SLACK.get(name, 1e-6)
        expected = pytest.approx(value, rel=DRIFT.get(name, 1e-3), abs=slack)
        assert found[key] == expected, f"{key}: raise the version"


if __name__ == "__main__":
    pins = json.loads(PINS.read_text())
    for method in map(get_method, sys.argv[1:]):
        if versions(method) == pins.get(method.name, {}).get("versions"):
            sys.exit(f"{method.name} is pinned at this version already: raise it first")
        pins[method.name] = {"versions": versions(method), "results": results(method)}
    PINS.write_text(json.dumps(pins, indent=1) + "\n")
