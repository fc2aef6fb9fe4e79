"""The rules that train the shipped weights, planned but not run."""

import re

import pytest

from whichway.replication.study.code_used import files_used, imported_by

TRAINING = ("draw_examples", "vary_ordinary", "train_instant")
GRAPH_TRAINING = ("search_training_tables", "train_graph", "search_real_tables", "train_names")


def test_every_job_keeps_its_runtime_when_the_default_resources_are_replaced(project):
    plan = project.run(
        "weights", "graph_weights", "name_weights", "--dry-run", "--default-resources", "mem_mb=500"
    )
    for rule in (*TRAINING, *GRAPH_TRAINING):
        jobs = re.findall(rf"^rule {rule}:\n(?: .*\n)*", plan, re.MULTILINE)
        assert jobs and all("runtime=" in job for job in jobs), rule


def test_no_rule_names_an_environment_without_the_stamp_of_its_pins(project):
    rules = "".join(path.read_text() for path in project.root.glob("workflow/rules/*.smk"))
    named = re.findall(r"conda:\n +(.*)", rules)
    stamped = ("CORE", "BASELINES", "EFFECTS", "lambda wildcards: environment(")
    assert named and [each for each in named if not each.startswith(stamped)] == []


@pytest.mark.parametrize("rule", (*TRAINING, *GRAPH_TRAINING))
def test_a_training_rule_is_keyed_on_its_own_script(project, rule):
    rules = "".join(path.read_text() for path in project.root.glob("workflow/rules/*training.smk"))
    (body,) = re.findall(rf"^rule {rule}:\n(?: .*\n)*", rules, re.MULTILINE)
    assert f'code_of("{rule}.py")' in body and f'"../scripts/{rule}.py"' in body


def test_the_graphs_training_uses_the_real_tables_labels_and_nothing_of_the_mcm(project):
    used = files_used(imported_by(project.root / "workflow/scripts/search_training_tables.py"))
    assert {"real_tables.csv", "real_tables_order.csv"} <= {path.name for path in used}
    assert "mcm" not in {path.parent.name for path in used}
