from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from whichway.base.errors import InputError
from whichway.methods.gplvm import method as gplvm
from whichway.replication.study.plan import Plan

ROOT = Path(__file__).parents[3]


def plan(run=None, *, study=None, name="one", **changes):
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    runs = [{"datasets": ["ce-cha"], "methods": ["gplvm"], **(run or {})}]
    entry = {"runs": runs, "methods": {}, "max_rows": None, "download": True, **(study or {})}
    return Plan({**config, "studies": {name: entry}, **changes}, ROOT)


def task(*arguments, **changes):
    return plan(*arguments, **changes).studies["one"].tasks[0]


def test_the_method_to_compare_with_must_be_one_that_the_study_runs():
    run = {"methods": ["igci", "reci"]}
    assert plan(run).outline("one", {})["compare_with"] == "igci"
    assert plan(run, study={"compare_with": "reci"}).outline("one", {})["compare_with"] == "reci"
    with pytest.raises(InputError, match="must run 'gplvm'"):
        plan(run, study={"compare_with": "gplvm"})


@pytest.mark.parametrize(
    ("change", "is_split"),
    [
        ({}, True),
        ({"max_rows": 100}, False),
        ({"runs": [{"datasets": ["ce-tueb"], "methods": ["gplvm"]}]}, False),
    ],
)
def test_extended_is_the_sum_of_its_parts_until_a_user_changes_it(change, is_split):
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    studies = {
        name: {"methods": {}, "max_rows": None, **entry}
        for name, entry in config["studies"].items()
    }
    studies["extended"] |= change
    parts = Plan({**config, "studies": studies}, ROOT).parts["extended"]
    assert parts == (studies["extended"]["parts"] if is_split else [])


def test_a_variant_has_its_own_name_and_the_fits_of_its_settings():
    variants = {
        "same": {"variant_of": "gplvm"},
        "rough": {"variant_of": "gplvm", "settings": {"tolerance": 1}},
    }
    planned = plan({"methods": ["gplvm", *variants]}, methods=variants)
    usual, same, rough = (each.recipe.key for each in planned.studies["one"].tasks)
    assert usual == same != rough
    outline = planned.outline("one", {})
    assert [method for _, method, _ in outline["runs"]] == ["gplvm", "same", "rough"]
    assert [each["label"] for each in outline["methods"].values()] == ["GPLVM", "same", "rough"]


def test_a_variant_is_given_the_time_and_memory_of_its_method():
    variants = {
        "gplvm": {"seconds": 50, "time_limit": 900, "memory_mb": 8},
        "other": {"variant_of": "gplvm", "memory_mb": 9},
    }
    usual, variant = plan({"methods": [*variants]}, methods=variants).studies["one"].tasks
    assert (variant.seconds, variant.time_limit, variant.memory_mb) == (usual.seconds, 900, 9)


@pytest.mark.parametrize(
    ("name", "entry", "message"),
    [
        ("mine", {"variant_of": "gplv"}, "did you mean 'gplvm'"),
        ("mine", {"variant_of": "gplvm", "file": "own.py"}, "both file and variant_of"),
        ("igci", {"variant_of": "gplvm"}, "give your variant another name"),
    ],
)
def test_a_bad_variant_is_named(name, entry, message):
    with pytest.raises(InputError, match=message):
        plan({"methods": [name]}, methods={name: entry})


def with_gplvm(**entry):
    return {"methods": {"gplvm": entry}}


@pytest.mark.parametrize(
    "changes",
    [
        {"job_minutes": 0.1},
        {"device": "gpu"},
        with_gplvm(time_limit=5, seconds=99, memory_mb=1, label="Other"),
        with_gplvm(settings={"tolerance": gplvm.GPLVM.settings.tolerance}),
    ],
)
def test_what_changes_no_result_shares_the_fits(changes):
    assert task(**changes).recipe.key == task().recipe.key


@pytest.mark.parametrize(
    "changes",
    [
        {"seed": 1},
        {"study": {"max_rows": 300}},
        with_gplvm(settings={"tolerance": 0.123}),
        {"study": with_gplvm(settings={"tolerance": 0.123})},
    ],
)
def test_what_changes_results_gets_fits_of_its_own(changes):
    assert task(**changes).recipe.key != task().recipe.key


def test_a_new_version_refits(monkeypatch):
    before = task().recipe.key
    monkeypatch.setattr(gplvm, "GPLVM", replace(gplvm.GPLVM, version=gplvm.GPLVM.version + 1))
    assert task().recipe.key != before


def test_an_edit_to_a_methods_file_refits_and_a_move_does_not(tmp_path):
    def key(name, text):
        (tmp_path / name).write_text(text)
        return task(
            {"methods": ["own"]}, methods={"own": {"file": str(tmp_path / name)}}
        ).recipe.key

    assert key("a.py", "one") == key("b.py", "one") != key("b.py", "two")


def test_little_work_is_one_job_unless_it_is_for_a_gpu():
    def stages(seconds, device):
        return {
            Path(job).name.split(".")[0] for job in task(**with_gplvm(seconds=seconds)).jobs(device)
        }

    assert stages(0.01, "cpu") == {"all"}
    assert stages(0.01, "gpu") == stages(1, "cpu") == {"forward", "backward"}


def test_a_gpu_gets_large_batches_unless_pairs_are_slow():
    quick, slow = task(**with_gplvm(seconds=10)), task(**with_gplvm(seconds=5000))
    assert quick.shards("cpu") > quick.shards("gpu") == 3
    assert quick.shard("forward", "gpu", 1, 3)["batch"] >= 100
    assert quick.shard("forward", "cpu", 1, 3)["batch"] == 1
    assert (slow.shards("gpu"), slow.shard("forward", "gpu", 1, 300)["batch"]) == (300, 1)


def test_gpflow_claims_a_gpu_for_one_pair_at_a_time_and_more_of_the_host():
    brief = task({"methods": ["gplvm-svi"]}, methods={"gplvm-svi": {"seconds": 10}})
    assert all(".gpu." in job for job in brief.jobs("gpu"))
    assert brief.shard("forward", "gpu", 1, 1)["batch"] == 1
    assert brief.host_memory_mb("gpu") > brief.host_memory_mb("cpu") == brief.memory_mb


def test_a_job_that_two_studies_share_asks_for_enough_for_both():
    first = plan().config["studies"]["one"]
    second = {**first, **with_gplvm(memory_mb=9000, conda="mine.yaml")}
    both = plan(studies={"one": first, "two": second, "three": first})
    own = both.studies["two"].tasks[0]
    shared = both.task(own.recipe.key, own.dataset, own.variant)
    assert (shared.memory_mb, Path(both.conda_file(shared)).name) == (9000, "mine.yaml")


def test_a_spoilt_mirror_starts_no_download_in_a_study_that_forbids_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    offline = plan(study={"download": False}, mirror=str(tmp_path))
    source = offline.source("ce-cha")
    (tmp_path / source.folder).mkdir()
    for name in source.digests:
        (tmp_path / source.folder / name).write_text("truncated")
    assert "does not match its digest" in offline.known_absence(source, "one")


def test_a_method_that_cannot_use_a_gpu_claims_none():
    assert all(".cpu." in job for job in task({"methods": ["igci"]}).jobs("gpu"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"run": {"methods": ["gplmv"]}}, "did you mean 'gplvm'"),
        ({"run": {"datasets": ["ce-chaa"]}}, "did you mean 'ce-cha'"),
        ({"run": {"methods": ["gp", "gp"]}}, "twice"),
        (with_gplvm(settings={"tolerence": 1}), "did you mean 'tolerance'"),
        (with_gplvm(settings={"max_rows": "all"}), "number of rows"),
        (with_gplvm(file="mine.py"), "built-in"),
        ({"run": {"methods": ["own"]}, "methods": {"own": {"file": "gone.py"}}}, "gone.py"),
        ({"name": "reference"}, "another use"),
    ],
)
def test_a_mistake_in_the_config_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        plan(**changes)


@pytest.mark.parametrize(
    ("entry", "message"),
    [({}, "needs one of the keys"), ({"folder": "a", "generator": "net"}, "has both")],
)
def test_a_data_set_has_one_origin(entry, message):
    with pytest.raises(InputError, match=message):
        plan(datasets={"ce-cha": entry})


def version_and_origin(study, **changes):
    planned = plan(**changes)
    first = planned.studies[study].tasks[0]
    return first.recipe.key, planned.outline(study, {})["datasets"][first.dataset]["origin"]


@pytest.mark.parametrize("study", ["graph", "covariates"])
def test_the_seed_draws_other_tables_and_scenarios(study):
    usual, other = version_and_origin(study), version_and_origin(study, seed=1)
    assert usual[0] != other[0] and usual[1] != other[1]


def test_a_users_own_study_keeps_the_name_graph():
    assert plan(name="graph").studies["graph"].datasets == ["ce-cha"]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, [["igci", "reci", "cgnn"], ["sloppy", "cdci"]]),
        ({"device": "gpu"}, [["igci", "reci"], ["sloppy", "cdci"]]),
        ({"methods": {"igci": {"seconds": 99}, "cdci": {"conda": "own.yaml"}}}, [["reci", "cgnn"]]),
    ],
)
def test_brief_baselines_of_one_environment_share_a_job(changes, expected):
    run = {"methods": ["gplvm", "igci", "sloppy", "reci", "cdci", "cgnn"], "pairs": 2}
    shared = plan(run, **changes).shared_jobs["one"]
    names = [[task.name for task in job.tasks] for job in shared]
    assert sorted(names) == expected
