import resource
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from whichway.base.errors import InputError
from whichway.replication.study.recipe import make_recipe
from whichway.replication.study.shard import fit_shards
from whichway.replication.study.worker import WorkerStoppedError


def test_a_job_starts_without_any_library_of_a_method():
    code = "import sys, whichway.replication.study.shard; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"scipy", "pandas", "jax", "torch"} & set(modules)


def outcomes(shard):
    records = [
        shard.store(shard.recipe.method).load(entry.digest, shard.stage) for entry in shard.entries
    ]
    return [record and record.status for record in records]


@pytest.mark.parametrize("batch", [1, 4])
@pytest.mark.parametrize(
    ("fault", "status", "reason"),
    [
        ("1 / 0", "failed", "ZeroDivisionError: division by zero"),
        ("raise SystemExit('gave up')", "failed", "SystemExit: gave up"),
        ("return float('nan')", "failed", "own found no finite value for its score"),
        ("return 'x->y'", "failed", "own must return one number, not 'x->y'"),
        ("os.kill(os.getpid(), signal.SIGSEGV)", "failed", "crashed with SIGSEGV"),
        ("time.sleep(600)", "timeout", "stopped at the time limit of 1 s"),
    ],
)
def test_a_pair_that_fails_is_recorded_and_costs_no_other(make_shard, fault, status, reason, batch):
    limit = 1 if status == "timeout" else 60
    shard = make_shard(body=f"if len(x) == 41: {fault}", time_limit=limit, batch=batch)
    fit_shards(shard)
    assert outcomes(shard) == ["ok", status, "ok", "ok"]
    assert shard.store(shard.recipe.method).load(shard.entries[1].digest, "score").reason == reason
    assert fit_shards(shard)["fitted"] == []


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("raise OSError(28, 'No space left on device')", "No space"),
        ("raise RuntimeError('RESOURCE_EXHAUSTED: 9 GB')", "9 GB"),
        ("import a_package_that_is_not_installed", "ModuleNotFoundError"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "ended by SIGKILL"),
    ],
)
def test_the_machines_trouble_fails_the_job_and_no_pair(make_shard, fault, message):
    shard = make_shard(body=f"if len(x) == 42 and not os.path.exists('mended'): {fault}")
    with pytest.raises(WorkerStoppedError, match=message):
        fit_shards(shard)
    assert outcomes(shard) == ["ok", "ok", None, None]

    Path("mended").touch()
    assert fit_shards(shard)["fitted"] == ["42", "43"]
    assert outcomes(shard) == ["ok"] * 4


def test_a_crash_under_a_memory_limit_is_blamed_on_no_pair(make_shard, monkeypatch):
    monkeypatch.setattr(resource, "getrlimit", lambda kind: (2**32, 2**32))
    shard = make_shard(body="if len(x) == 42: os.kill(os.getpid(), signal.SIGSEGV)")
    with pytest.raises(WorkerStoppedError, match="SIGSEGV"):
        fit_shards(shard)
    assert outcomes(shard) == ["ok", "ok", None, None]


def test_a_method_can_import_a_module_beside_its_file(make_shard):
    Path("neighbour.py").write_text("ANSWER = 7")
    shard = make_shard(body="import neighbour; return neighbour.ANSWER * (x.min() < y.min()) * 2")
    fit_shards(shard)
    assert (
        shard.store(shard.recipe.method).load(shard.entries[0].digest, "score").evidence.score == 7
    )


def test_a_longer_limit_retries_only_the_timeouts(make_shard):
    shard = make_shard(body="if len(x) == 41: time.sleep(0.8)", time_limit=1)
    fit_shards(shard)
    assert fit_shards(replace(shard, time_limit=60))["fitted"] == ["41"]
    assert outcomes(shard) == ["ok"] * 4


def test_shards_of_any_size_cover_each_pair_once_and_share_their_fits(make_shard):
    shard = make_shard(body="print('noise on standard output')")
    assert fit_shards(replace(shard, first=1))["fitted"] == ["40"]
    fitted = [fit_shards(replace(shard, number=number, of=2))["fitted"] for number in (1, 2)]
    assert fitted == [["42"], ["41", "43"]]
    assert fit_shards(replace(shard, number=7, of=9))["pairs"] == []


def test_a_timeout_ends_the_programs_that_the_method_started(make_shard):
    body = "os.system('echo $$ > child; exec sleep 60')"
    fit_shards(make_shard(body=body, time_limit=5, first=1))
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int(Path("child").read_text()))
        psutil.wait_procs([child], timeout=5)
        assert child.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    ("code", "settings", "message"),
    [
        ("def scroe(x, y, seed): ...", {}, "own.py must define score"),
        ("def score(x, y, seed, degree=1): ...", {"degre": 2}, "argument 'degre'"),
    ],
)
def test_a_function_that_cannot_be_called_fails_the_job(make_shard, code, settings, message):
    Path("own.py").write_text(code)
    recipe = make_recipe("own", {"file": "own.py", "settings": settings}, cap=None, seed=0)
    shard = replace(make_shard("lingam"), recipe=recipe)
    with pytest.raises(InputError, match=message):
        fit_shards(shard)
    assert outcomes(shard) == [None] * 4


def test_a_file_edited_after_planning_stores_no_fits(make_shard):
    shard = make_shard(body="pass")
    Path("own.py").write_text("def score(x, y, seed): return 7")
    with pytest.raises(InputError, match="edited during this run"):
        fit_shards(shard)
    assert outcomes(shard) == [None] * 4


def test_a_method_that_loads_much_keeps_its_process(make_shard):
    Path("heavy.py").write_text("import time\nBALLAST = b'x' * 400_000_000\ntime.sleep(1.1)")
    fit_shards(make_shard(body="import heavy; open(f'{os.getpid()}.process', 'w').close()"))
    assert len(list(Path().glob("*.process"))) == 1


def test_a_job_on_the_cpu_sees_no_gpu(make_shard, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    body = "open('seen', 'w').write(os.environ['CUDA_VISIBLE_DEVICES'])"
    fit_shards(make_shard(body=body, first=1))
    assert Path("seen").read_text() == "[]"


def test_methods_that_share_a_process_keep_their_own_time_limits(make_shard):
    note_process = "open('processes', 'a').write(f'{os.getpid()} ')"
    first = make_shard(body=f"{note_process}; time.sleep(600 * (len(x) == 41))", time_limit=2)
    Path("other.py").write_text(Path("own.py").read_text().replace("600", "1.2"))
    recipe = make_recipe("other", {"file": "other.py"}, cap=None, seed=0)
    second = replace(first, recipe=recipe, time_limit=60)
    fit_shards(first, second)
    assert outcomes(first) == ["ok", "timeout", "ok", "ok"] and outcomes(second) == ["ok"] * 4
    assert len(set(Path("processes").read_text().split())) == 2  # one was stopped at the limit
