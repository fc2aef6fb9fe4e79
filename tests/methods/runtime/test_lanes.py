import pytest

from whichway.base.errors import FitError, failing_as
from whichway.methods.runtime import lanes
from whichway.methods.runtime.faults import is_gpu_fault, is_out_of_memory

GB = 2**30


def batches(monkeypatch, queues, *, memory=None, holds=128, fault="RESOURCE_EXHAUSTED: 9 GB"):
    """The lanes of each try to serve the queues, whose items need a GB each."""
    monkeypatch.setattr(lanes, "device_memory", lambda: memory)
    sizer, tried = lanes.Lanes(128, GB), []

    def run(items, count):
        tried.append(count)
        if count > holds:
            raise RuntimeError(fault)
        return list(items)

    for length in queues:
        served = []
        while len(served) < length:
            served += sizer.serve(range(len(served), length), run)
        assert served == list(range(length))
    return tried


def test_a_batch_is_no_wider_than_its_work_needs(monkeypatch):
    assert batches(monkeypatch, [1, 5, 257]) == [1, 8, 128, 128, 1]


def test_a_compiled_size_serves_until_most_of_it_would_idle(monkeypatch):
    assert batches(monkeypatch, [64, 30, 16, 15]) == [64, 64, 64, 16]


@pytest.mark.parametrize(("memory", "tried"), [(80, [32, 32]), (12, [4] * 16), (1, [1] * 64)])
def test_a_batch_fits_into_half_of_the_cards_memory(monkeypatch, memory, tried):
    assert batches(monkeypatch, [64], memory=memory * GB) == tried


def test_a_lack_of_memory_halves_the_lanes_for_good(monkeypatch):
    assert batches(monkeypatch, [20, 8], holds=5) == [32, 16, 8, *[4] * 7]


@pytest.mark.parametrize(("holds", "fault"), [(0, "out of memory"), (4, "cuSolver internal error")])
def test_what_fewer_lanes_cannot_mend_is_raised(monkeypatch, holds, fault):
    with pytest.raises(RuntimeError, match=fault):
        batches(monkeypatch, [8], holds=holds, fault=fault)


@pytest.mark.parametrize(
    ("message", "memory", "gpu"),
    [
        ("CUDA_ERROR_OUT_OF_MEMORY", True, True),
        ("CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`", True, True),
        ("INTERNAL: ptxas exited with non-zero error code", False, True),
        ("the column 'barracuda' is constant", False, False),
    ],
)
def test_a_librarys_words_are_known_behind_our_own_short_error(message, memory, gpu):
    with pytest.raises(FitError) as raised, failing_as(FitError, "mine"):
        raise RuntimeError(f"{'long ' * 100}{message}")
    assert (is_out_of_memory(raised.value), is_gpu_fault(raised.value)) == (memory, gpu)
