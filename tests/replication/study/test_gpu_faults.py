"""Jobs for a GPU, with the CPU standing in for the card and with its faults injected."""

import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from whichway.replication.study.process import FittingProcess
from whichway.replication.study.recipe import make_recipe
from whichway.replication.study.shard import fit_shards
from whichway.replication.study.worker import WorkerStoppedError

# A method's file is run before the GPU is checked, so it can put the stand-in in place.
METHOD = """
import os, signal, time
from whichway.replication.study import cards
from whichway.replication.study import worker

CARD = os.environ["CUDA_VISIBLE_DEVICES"]
ON_GPU = CARD.startswith("GPU-")
worker.why_not_the_gpu = lambda: ""

def check(library, device):
    {check}

worker.check_device = check

def score(x, y, seed):
    if len(x) == 42:
        {fault}
    return len(x) if x.min() < y.min() else -len(x)
"""

# For the real GPLVM. `fault` is raised by any batch of more than `lanes` lanes.
STAND_IN = """
import os, sys
if os.environ.get("CUDA_VISIBLE_DEVICES", "").startswith("GPU-"):
    os.environ["JAX_PLATFORMS"] = "cpu"
    from whichway.methods.runtime import jax_session as runtime
    from whichway.methods.gplvm import in_jax
    from whichway.replication.study import cards

    start, find, together = runtime._start, runtime._find, in_jax.optimise_together
    runtime._start, runtime._find = lambda _: start("cpu"), lambda _: find("cpu")
    cards.why_not_the_gpu = lambda: ""

    def faulty(requests, lanes):
        if lanes > {lanes}:
            raise runtime.jax.errors.JaxRuntimeError({fault!r})
        return together(requests, lanes)

    in_jax.optimise_together = faulty
"""


@pytest.fixture
def gpu_shard(make_shard, install_cards):
    install_cards(("H100", 9.0), ("H100", 9.0))

    def make(fault="pass", check="pass", **options):
        Path("own.py").write_text(METHOD.format(fault=fault, check=check))
        recipe = make_recipe("own", {"file": "own.py"}, cap=None, seed=0)
        return replace(make_shard("lingam"), recipe=recipe, device="gpu", **options)

    return make


def records(shard):
    store = shard.store(shard.recipe.method)
    return [store.load(entry.digest, shard.stage) for entry in shard.entries]


def devices_used(shard):
    assert not list(Path().glob("results/fits/*/failures"))
    return [record and record.machine["device"] for record in records(shard)]


@pytest.mark.parametrize(
    ("message", "batch", "before"),
    [
        ("CUDA error: no kernel image is available for execution on the device", 1, "gpu"),
        ("INTERNAL: cuSolver internal error", 4, None),
    ],
)
def test_a_drivers_error_fails_the_job_and_the_cpu_goes_on(gpu_shard, message, batch, before):
    shard = gpu_shard(f"if ON_GPU: raise RuntimeError({message!r})", batch=batch)
    with pytest.raises(WorkerStoppedError, match=f"{message}.*device=cpu"):
        fit_shards(shard)
    assert devices_used(shard) == [before, before, None, None]
    fit_shards(replace(shard, device="cpu", batch=1))
    assert devices_used(shard) == [before or "cpu"] * 2 + ["cpu"] * 2


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("raise ValueError('words that nobody foresaw')", "nobody foresaw"),
        ("return float('nan')", "no finite value"),
        ("os.kill(os.getpid(), signal.SIGABRT)", "SIGABRT"),
        ("time.sleep(600)", "time limit"),
    ],
)
def test_a_failure_that_the_cpu_does_not_repeat_is_the_gpus(gpu_shard, fault, reason):
    shard = gpu_shard(f"if ON_GPU: {fault}", time_limit=2 if "sleep" in fault else 60)
    with pytest.raises(WorkerStoppedError, match=f"GPU failed on pair 42.*{reason}"):
        fit_shards(shard)
    assert devices_used(shard) == ["gpu", "gpu", "cpu", None]


def test_a_failure_that_the_cpu_repeats_is_the_pairs(gpu_shard):
    shard = gpu_shard("1 / 0")
    fit_shards(shard)
    found = [
        (record.status, record.machine["hardware"] == "NVIDIA H100") for record in records(shard)
    ]
    assert found == [("ok", True), ("ok", True), ("failed", False), ("ok", True)]


def test_a_gpu_that_fails_its_check_fits_nothing(gpu_shard):
    shard = gpu_shard(check="raise RuntimeError('wrong sums')")
    with pytest.raises(WorkerStoppedError, match="failed its check.*wrong sums"):
        fit_shards(shard)
    assert devices_used(shard) == [None] * 4


def test_two_jobs_take_two_cards(gpu_shard):
    shard = gpu_shard(check="open(CARD + '.used', 'w').close()")
    first, second = (FittingProcess(shard.recipe, "gpu", 60) for _ in range(2))
    with closing(first), closing(second):
        for process, entry in zip((first, second), shard.entries, strict=False):
            process.fit(
                "score", "own", {entry.digest: entry.question}, shard.store(shard.recipe.method)
            )
    assert {path.stem for path in Path().glob("*.used")} == {"GPU-0abc", "GPU-1abc"}


def test_the_gplvm_outlives_a_cuda_error_and_a_lack_of_memory(
    make_shard, install_cards, monkeypatch, tmp_path, capfd
):
    install_cards()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    shard = make_shard("gplvm", stage="marginals", device="gpu", batch=4, time_limit=600)

    def run(lanes, fault):
        Path("sitecustomize.py").write_text(STAND_IN.format(lanes=lanes, fault=fault))
        fit_shards(shard)

    def bounds():
        return [fit.value for record in records(shard) for fit in record.fits.values()]

    with pytest.raises(WorkerStoppedError, match="CUDA_ERROR_ILLEGAL_ADDRESS"):
        run(0, "INTERNAL: CUDA_ERROR_ILLEGAL_ADDRESS")
    assert devices_used(shard) == [None] * 4
    fit_shards(replace(shard, device="cpu", batch=1))
    assert devices_used(shard) == ["cpu"] * 4
    on_the_cpu = bounds()

    Path("results").rename("earlier")
    run(2, "RESOURCE_EXHAUSTED: Out of memory while trying to allocate 7.5GiB")
    assert "Out of memory with 4 lanes; going on with 2." in capfd.readouterr().err
    assert devices_used(shard) == ["gpu"] * 4
    assert bounds() == pytest.approx(on_the_cpu, abs=0.01)
