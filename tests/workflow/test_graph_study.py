"""The study of whole tables, through the real Snakefile."""

import os
import signal

import pandas as pd
import pytest
import yaml

from whichway.replication.datasets.tables.labelled import tiered_table
from whichway.replication.datasets.tables.tiered import TABLES

# Stands in for causal-learn. Its PC reports each table, and never ends on the second.
STAND_IN = """
import time
from types import SimpleNamespace


def pc(data, node_names, **options):
    with open("probe.calls", "a") as file:
        print(data[0, 0], file=file)
    while open("probe.calls").read().split()[1:2] == [str(data[0, 0])]:
        time.sleep(0.05)
    nothing = 0 * data[: len(node_names)]
    return SimpleNamespace(G=SimpleNamespace(get_node_names=lambda: node_names, graph=nothing))


boss = DirectLiNGAM = None
"""


def shrink(project, real=(), **tiny):
    shipped = yaml.safe_load((project.root / "config/config.yaml").read_text())["graph"]
    tiny = {"kind": "curved", "tables": 3, "columns": 4, "rows": 200, **tiny}
    generated = {**dict.fromkeys(shipped["generated"]), "tiny": tiny}
    project.config["graph"] = {"generated": generated, "real": real}


@pytest.fixture
def held(project):
    """A graph study of three tables, in which PC does not end on the second."""
    for module in ("ConstraintBased/PC", "FCMBased/lingam", "PermutationBased/BOSS"):
        path = project.folder / f"stand-in/causallearn/search/{module}.py"
        path.parent.mkdir(parents=True)
        path.write_text(STAND_IN)
    (project.folder / "stand-in/causallearn/__init__.py").touch()
    paths = project.folder / "stand-in", project.root / "src"
    project.environment["PYTHONPATH"] = os.pathsep.join(map(str, paths))
    shrink(project, skip=["BOSS", "DirectLiNGAM"])
    return project


def test_the_graph_study_runs_without_its_real_tables(project):
    pytest.importorskip("causallearn")
    shrink(project, ["auto-mpg"], tables=2, resamples=2)
    project.run("reference-graph")

    results = project.folder / "results/reference/graph"
    scores = pd.read_csv(results / "scores.csv").query("set == 'tiny'")
    assert list(scores["method"].unique()) == ["whichway", "PC", "BOSS", "DirectLiNGAM"]
    assert len(scores) == 8 and (scores["skeleton_f1"] > 30).all()
    assert "support of 0.9 or more" in (results / "tables/generated.md").read_text()
    assert "downloads are switched off" in (results / "tables/real.md").read_text()


def test_a_killed_study_goes_on_from_its_last_table_and_an_endless_peer_times_out(held):
    table = "results/graph/tables/generated.md"
    process = held.start(table)
    held.await_calls(2, process)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()

    held.config["methods"]["PC"] = {"time_limit": 2}
    held.run(table, "--rerun-incomplete", "--nolock")
    first, second, again, third = held.calls()
    assert second == again and len({first, second, third}) == 3
    assert list(held.scores("graph")["status"]) == ["ok"] * 4 + ["timeout", "ok"]
    text = (held.folder / table).read_text()
    assert "PC failed on 1 of the 3 tables of tiny" in text and "time limit of 2 s" in text


def test_the_tiers_name_columns_of_the_real_tables(mirror):
    for name, source in TABLES.items():
        if not (mirror / source.folder).exists():
            pytest.skip("the mirror lacks the real tables")
        table = tiered_table(name, mirror / source.folder)
        assert table.links and {name for link in table.links for name in link} <= {*table.frame}
