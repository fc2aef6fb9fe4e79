from dataclasses import asdict, replace

import pytest

import whichway
from whichway.methods.auto.method import AUTO, components
from whichway.methods.contract import Evidence
from whichway.methods.registry import get_method
from whichway.replication.datasets.archive import write_archive
from whichway.replication.datasets.labelled import LabelledPair
from whichway.replication.report.catalogue import TABLES
from whichway.replication.report.measures.margins import with_margins
from whichway.replication.report.measures.metrics import auc
from whichway.replication.study import recipe as recipe_module
from whichway.replication.study.collect import collect
from whichway.replication.study.shard import fit_shards
from whichway.run.store import Record


def fit_and_collect(shard):
    recipe = shard.recipe
    for stage in recipe.method.stages:
        fit_shards(replace(shard, stage=stage))
    dataset = {"label": "Set", "origin": {}, "archive": "set.npz", "weights": None, "not_run": ""}
    method = {"label": "M", "note": "", "time_limit": 60}
    return collect(
        {
            "study": "test",
            "compare_with": recipe.name,
            "datasets": {"set": dataset},
            "methods": {recipe.name: {**method, "recipe": asdict(recipe)}},
            "runs": [["set", recipe.name, shard.first]],
        }
    )


@pytest.mark.parametrize(("name", "batch"), [("gp", 1), ("gp", 3), ("sloppy", 1), ("auto", 1)])
def test_the_stages_as_jobs_give_the_result_of_direction(make_shard, name, batch):
    shard = make_shard(name, batch=batch, first=max(2, batch))
    study, provenance = fit_and_collect(shard)

    for row, entry in zip(study.scores.to_dict("records"), shard.entries, strict=True):
        result = whichway.direction(entry.pair.values[0], entry.pair.values[1], name)
        assert (row["score"], row["verdict"]) == (result.score, result.verdict)
        assert {term: row[term] for term in result.terms} == result.terms
        assert row["notes"] == " ".join(result.notes)
        assert row["converged"] is (True if result.terms else None)
        assert result.probability is None or row["probability"] == result.probability
    assert provenance["devices"] == ["cpu"]


def test_one_job_for_all_stages_leaves_none_of_them_anything_to_fit(make_shard):
    shard = make_shard("gp", stage="all")
    assert fit_shards(shard)["fitted"] == ["40", "41", "42", "43"]
    for stage in ("marginals", "forward", "backward"):
        assert fit_shards(replace(shard, stage=stage))["fitted"] == []


def test_a_new_component_of_auto_refits_no_gplvm(make_shard, monkeypatch):
    shard = make_shard("auto", first=1)
    fit_and_collect(shard)
    another = replace(get_method("cdci"), name="another")
    wider = replace(AUTO, version=99, build=lambda s: {**components(s), "another": another})
    monkeypatch.setattr(recipe_module, "get_method", lambda name: wider)
    shard = make_shard("auto", first=1)
    pending = {
        name
        for name, method in shard.recipe.method.components.items()
        for stage in method.stages
        if replace(shard, stage=stage).is_pending(method, shard.entries[0])
    }
    assert pending == {"another"}


def test_unusable_and_failed_pairs_stay_in_with_a_score_of_0(make_shard):
    x, y = make_shard("gp").entries[0].pair.x, make_shard("gp").entries[0].pair.y
    columns = {"flat": (x, 0 * y), "slow": (y, x), "good": (x, y)}
    pairs = [LabelledPair(name, *pair, 1) for name, pair in columns.items()]
    slow = write_archive(pairs, "set.npz")[1]
    shard = make_shard("gp")
    shard.store(shard.recipe.method).save(
        slow.digest, "marginals", Record(status="timeout", reason="Late", seconds=60)
    )

    scores = fit_and_collect(shard)[0].scores
    assert list(scores["status"]) == ["failed", "timeout", "ok"]
    assert list(scores["score"] == 0) == [True, True, False]
    assert "constant" in scores["reason"][0]
    assert shard.store(shard.recipe.method).load(slow.digest, "forward") is None


def test_a_sample_of_rows_is_counted_and_footnoted(make_shard):
    shard = make_shard(body="pass")
    study, _ = fit_and_collect(replace(shard, recipe=replace(shard.recipe, max_rows=42)))
    assert list(study.scores["rows"]) == list(study.scores["score"]) == [40, 41, 42, 42]
    assert "42 rows" in study.footnotes["own"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [("return 1", 0.5), ("import numpy; return -numpy.polyfit(x, y, 2, full=True)[1][0]", 1)],
    ids=["always x -> y", "only the forward fit"],
)
def test_the_order_of_the_columns_gives_a_file_no_advantage(make_shard, body, expected):
    study, _ = fit_and_collect(make_shard(body=body))
    assert set(study.scores["truth"]) == {1}
    assert auc(with_margins(study.scores)["margin"]) == expected
    assert study.scores["notes"].str.contains("do not mirror").all()
    assert "On 4 of 4 pairs" in TABLES["table1"].build(study).to_markdown()


def test_scores_that_were_stored_in_one_order_are_kept_with_a_warning(make_shard):
    shard = make_shard(body="pass")
    old = Record(evidence=Evidence(1.0), rows=40)
    shard.store(shard.recipe.method).save(shard.entries[0].digest, "score", old)
    study, _ = fit_and_collect(shard)
    assert list(study.scores["score"]) == [1, 41, 42, 43]
    assert "scored 1 of its pairs in the given column order only" in study.footnotes["own"]
    assert "did not mirror" not in study.footnotes["own"]


def test_a_files_variants_get_rows_of_their_own(make_shard):
    body = "s = y.min() - x.min(); return {'score': s, 'reversed': -s, 'variant:fixed': 1}"
    table = TABLES["table1"].build(fit_and_collect(make_shard(body=body))[0])
    found = dict(zip(table.data["variant"], table.data["auc"], strict=True))
    assert found == {"": 100, "fixed": 50, "reversed": 0, "best": 50}
