from dataclasses import replace

import numpy as np

from whichway.base.column import Column
from whichway.base.notes import Note
from whichway.base.pair import make_pair
from whichway.methods.contract import CONTEXT_VERSION, Evidence
from whichway.methods.terms import Fit
from whichway.run.store import Record, Store, pair_digest


def test_a_fit_comes_back_with_its_arrays(tmp_path):
    arrays = {"mean": np.float32([[0.1, 0.2]]), "a/b": np.array(3)}
    fit = Fit(np.float64(-1 / 3), 0.25, np.False_, (Note("doubt", "Ünsure."),), arrays)
    sampled = Note("sample", "Sampled.")
    Store(tmp_path).save("d", "forward", Record(rows=9, notes=(sampled,), fits={"y|x": fit}))

    record = Store(tmp_path).load("d", "forward")
    found = record.fits["y|x"]
    assert (record.rows, record.notes) == (9, ("Sampled.",))
    assert (found.value, found.error, found.converged) == (-1 / 3, 0.25, False)
    assert found.notes == fit.notes
    for name, array in arrays.items():
        np.testing.assert_array_equal(found.arrays[name], array, strict=True)
    assert Store(tmp_path).load("d", "backward") is None


def test_a_baselines_evidence_comes_back_whole(tmp_path):
    notes = (Note("any", "A note."),)
    evidence = Evidence(0.1 + 0.2, 0.5, {"x->y": 1.0}, notes, {"variant:aic": 2.0})
    Store(tmp_path).save("d", "score", Record(evidence=evidence))
    assert vars(Store(tmp_path).load("d", "score").evidence) == vars(evidence)


def test_a_pairs_digest_tells_its_context(monkeypatch):
    x, y, other = np.random.default_rng(0).integers(5, size=(3, 40)) * 1.0
    plain, extra = make_pair(x, y), Column("z", other)
    pairs = [
        plain,
        *(replace(plain, **{role: extra}) for role in ("group", "time")),
        replace(plain, group=replace(extra, values=other[::-1])),
        *(replace(plain, given=(replace(extra, past_of=name),)) for name in ("", "x")),
    ]
    before = [pair_digest(pair) for pair in pairs]
    assert len(set(before)) == len(pairs)
    monkeypatch.setattr("whichway.run.store.CONTEXT_VERSION", CONTEXT_VERSION + 1)
    assert [pair_digest(pair) in before for pair in pairs] == [True] + [False] * 5


def test_a_stored_note_keeps_its_kind_and_columns(tmp_path):
    note = Note("outliers", "Two rows were dropped.", columns=["dose"], routine=True)
    store = Store(tmp_path)
    store.save("pair", "score", Record(notes=(note,), evidence=Evidence(1.0, notes=(note,))))
    record = store.load("pair", "score")
    for (loaded,) in (record.notes, record.evidence.notes):
        assert loaded == note
        assert (loaded.kind, loaded.columns, loaded.routine) == ("outliers", ("dose",), True)
