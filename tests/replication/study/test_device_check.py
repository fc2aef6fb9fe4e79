import subprocess
import sys

import numpy as np
import pytest

from whichway.base.errors import FitError
from whichway.replication.study import device_check as self_check


@pytest.mark.parametrize("library", ["jax", "tensorflow", "torch"])
def test_each_library_passes_on_the_cpu(library):
    pytest.importorskip(library)
    self_check.check_device(library, "cpu")


@pytest.mark.parametrize("spoil", [np.float32, lambda answer: answer * np.nan, np.zeros_like])
def test_a_wrong_or_less_precise_answer_fails(monkeypatch, spoil):
    sound = self_check._INVERSES["jax"]
    monkeypatch.setitem(self_check._INVERSES, "jax", lambda *given: spoil(sound(*given)))
    with pytest.raises(FitError, match="differs from the CPU's"):
        self_check.check_device("jax", "cpu")


def test_tensorflow_can_find_cusolver_by_its_name_on_a_gpu():
    pytest.importorskip("nvidia.cusolver")
    code = (
        "import ctypes; from whichway.methods.gplvm.protocols.method import prepare_tensorflow; "
        "prepare_tensorflow('gpu'); ctypes.CDLL('libcusolver.so.11')"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
