import json

import pandas as pd
import pytest
import yaml

from whichway.datasets.tables.real import TABLES, tiers_of
from whichway.study.graphs import search_real


def test_the_graph_study_runs_without_its_real_tables(project):
    pytest.importorskip("causallearn")
    shipped = yaml.safe_load((project.root / "config/config.yaml").read_text())["graph"]
    tiny = {"kind": "curved", "tables": 2, "columns": 4, "rows": 200, "resamples": 2}
    generated = {**dict.fromkeys(shipped["generated"]), "tiny": tiny}
    project.config["graph"] = {"generated": generated, "real": ["auto-mpg"]}
    project.run("reference-graph")

    results = project.folder / "results/reference/graph"
    scores = pd.read_csv(results / "scores.csv").query("set == 'tiny'")
    assert list(scores["method"].unique()) == ["whichway", "PC", "BOSS", "DirectLiNGAM"]
    assert len(scores) == 8 and (scores["skeleton_f1"] > 30).all()
    assert "support of 0.9 or more" in (results / "tables/generated.md").read_text()
    assert "downloads are switched off" in (results / "tables/real.md").read_text()
    assert json.loads((results / "provenance.json").read_text())["generated"]["tiny"] == tiny


def test_the_tiers_name_columns_of_the_real_tables(mirror, tmp_path):
    for name, source in TABLES.items():
        (file,) = source.digests
        if not (path := mirror / source.folder / file).exists():
            pytest.skip("the mirror lacks the real tables")
        assert {*tiers_of(name)} <= {*pd.read_csv(path, sep="\t", nrows=1)}
    (tmp_path / file).write_bytes(path.read_bytes())
    (tmp_path / "fetched.json").write_text('{"reason": ""}')
    (row,) = search_real({name: tmp_path / "fetched.json"}, "whichway").to_dict("records")
    assert row["edges"] >= row["right"] + row["open"] + row["reversed"] > 0
