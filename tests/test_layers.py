"""Imports point downwards, so that each folder can be understood without those above it."""

import ast
from pathlib import Path

import networkx as nx
import pytest

import whichway

SOURCE = Path(whichway.__file__).parent
# Each folder's parts, lowest first.
LAYERS = {
    "": ("base", "stats", "methods", "run", "analysis", "replication"),
    "analysis": ("read", "rows", "describe", "direction", "graph", "effect"),
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("folder", LAYERS)
def test_every_folder_is_a_layer(folder):
    packages = {path.parent.name for path in (SOURCE / folder).glob("*/__init__.py")}
    assert packages == set(LAYERS[folder])


@pytest.mark.parametrize("folder", LAYERS)
def test_no_import_points_upwards(folder):
    package = f"whichway.{folder}".rstrip(".")
    layers = LAYERS[folder]
    upward = []
    for height, layer in enumerate(layers):
        above = ("whichway.cli.", *(f"{package}.{name}." for name in layers[height + 1 :]))
        for path in (SOURCE / folder / layer).rglob("*.py"):
            upward += [(path, name) for name in imported(path) if f"{name}.".startswith(above)]
    assert upward == []


def test_only_the_workflow_imports_training():
    training = SOURCE / "replication" / "training"
    outside = set(SOURCE.rglob("*.py")) - set(training.rglob("*.py"))
    names = {name for path in outside for name in imported(path)}
    assert not any(name.startswith("whichway.replication.training") for name in names)


def test_no_imports_form_a_circle():
    modules = {
        ".".join(("whichway", *path.relative_to(SOURCE).with_suffix("").parts)): path
        for path in SOURCE.rglob("*.py")
    }
    imports = nx.DiGraph(
        (module, target)
        for module, path in modules.items()
        for name in imported(path)
        for target in (name, name.rpartition(".")[0])
        if target in modules
    )
    assert next(nx.simple_cycles(imports), None) is None
