"""An edit reruns what uses the edited file, and nothing else."""

import ast
from pathlib import Path

import pytest
import yaml

from whichway.replication.study import code_used
from whichway.replication.study.code_used import files_used, imported_by
from whichway.replication.study.plan import Plan

ROOT = Path(__file__).parents[3]
PACKAGE = ROOT / "src/whichway"
SOURCES = sorted(PACKAGE.rglob("*.py"))


def module_name(path):
    return ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__")


def parsed_imports(node):
    """By Python's own parser, less those that are made only for type annotations."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.ImportFrom):
        assert node.level == 0
        yield node.module
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    for child in ast.iter_child_nodes(node):
        yield from parsed_imports(child)


def test_the_search_of_the_text_finds_every_import_that_the_parser_does():
    modules = {f"whichway.{module_name(path)}" for path in SOURCES}
    for path in [*SOURCES, *ROOT.glob("workflow/scripts/*.py")]:
        parsed = modules.intersection(parsed_imports(ast.parse(path.read_text())))
        assert parsed <= {f"whichway.{name}" for name in imported_by(path)}, path


def test_every_data_file_is_named_by_a_module_beside_it():
    files = {path for path in PACKAGE.rglob("*.*") if path.suffix not in (".pyc", ".typed")}
    assert files - files_used(map(module_name, SOURCES)) == set()


def keys():
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    usual = {"methods": {}, "max_rows": None, "download": True}
    studies = {name: usual | entry for name, entry in config["studies"].items()}
    plan = Plan(config | {"studies": studies}, ROOT)
    tasks = [(name, task) for name, study in plan.studies.items() for task in study.tasks]
    fits = {(name, task.name): task.recipe.key for name, task in tasks}
    return fits | {name: plan.content(name) for name in ("real-pairs", "ordinary-pairs")}


OUR_SEARCHES = {("graph", "whichway"), ("real-tables", "whichway")}


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("methods/mcm/model.py", set()),
        ("methods/baselines/igci.py", set()),
        ("analysis/effect/pipeline.py", set()),
        ("methods/gplvm/core/bound.py", {("covariates", "auto")}),  # through a lazy import
        ("analysis/graph/learner/weights.npz", OUR_SEARCHES),
        ("analysis/direction/context.py", {("covariates", "auto"), ("covariates", "instant")}),
        ("replication/datasets/real_tables_order.csv", {"ordinary-pairs"}),
    ],
)
def test_an_edit_changes_only_the_keys_of_what_uses_the_file(monkeypatch, file, expected):
    assert (PACKAGE / file).exists()
    before, digest = keys(), code_used._file_digest

    def after_the_edit(path):
        return b"edited" if path == PACKAGE / file else digest(path)

    monkeypatch.setattr(code_used, "_file_digest", after_the_edit)
    assert {name for name, key in keys().items() if key != before[name]} == expected
