import numpy as np

from whichway.engines.contract import Fit
from whichway.methods.contract import Evidence
from whichway.run.store import Record, Store


def test_a_fit_comes_back_with_its_arrays(tmp_path):
    arrays = {"mean": np.float32([[0.1, 0.2]]), "a/b": np.array(3)}
    fit = Fit(np.float64(-1 / 3), 0.25, np.False_, ("Ünsure.",), arrays)
    Store(tmp_path).save("d", "forward", Record(rows=9, notes=("Sampled.",), fits={"y|x": fit}))

    record = Store(tmp_path).load("d", "forward")
    found = record.fits["y|x"]
    assert (record.rows, record.notes) == (9, ("Sampled.",))
    assert (found.value, found.error, found.converged) == (-1 / 3, 0.25, False)
    assert found.notes == fit.notes
    for name, array in arrays.items():
        np.testing.assert_array_equal(found.arrays[name], array, strict=True)
    assert Store(tmp_path).load("d", "backward") is None


def test_a_baselines_evidence_comes_back_whole(tmp_path):
    evidence = Evidence(0.1 + 0.2, 0.5, {"x->y": 1.0}, ("A note.",), {"variant:aic": 2.0})
    Store(tmp_path).save("d", "score", Record(evidence=evidence))
    assert vars(Store(tmp_path).load("d", "score").evidence) == vars(evidence)
