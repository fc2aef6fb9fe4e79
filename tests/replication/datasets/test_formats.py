import numpy as np
import pytest

from whichway.base.errors import InputError
from whichway.replication.datasets.formats import read_benchmark

X, Y = np.random.default_rng(0).normal(size=(2, 25))


def lines(*columns, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in zip(*columns, strict=True))


def read(folder, layout, files):
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return read_benchmark(folder, layout)


def assert_holds_x_and_y(pair):
    np.testing.assert_array_equal(pair.x, X)
    np.testing.assert_array_equal(pair.y, Y)


def test_ce_labels_are_matched_by_id_and_not_by_order(tmp_path):
    row = f" {' '.join(map(str, X))}, {' '.join(map(str, Y))}\r\n"
    files = {
        "A_pairs.csv": f"SampleID,A,B\r\npair1,{row}pair2,{row}",
        "A_targets.csv": "SampleID,Target\r\npair2,1.0\r\npair1,-1.0\r\n",
    }
    pairs = read(tmp_path, "ce", files)
    assert [(pair.name, pair.truth) for pair in pairs] == [("1", -1), ("2", 1)]
    assert_holds_x_and_y(pairs[1])


def test_mooij_skips_vectors_and_ignores_an_unused_column(tmp_path):
    files = {
        "pairmeta.txt": "0001 2 2 1 1 0.25\n0002 1 3 4 4 0\n0003 1 1 2 2 1\n",
        "pair0001.txt": lines(X, Y, ["NaN"] * 25, separator="   "),
        "pair0003.txt": lines(X, Y, separator="\t"),
    }
    pairs = read(tmp_path, "mooij", files)
    assert [(p.name, p.truth, p.weight) for p in pairs] == [("1", -1, 0.25), ("3", 1, 1.0)]
    assert_holds_x_and_y(pairs[0])


def test_tagasovska_trusts_the_labels_and_not_the_header(tmp_path):
    values = '"","x_pa","x_child"\n' + lines(range(25), X, Y)
    files = {"pairs_gt.txt": "0\n1\n", "pair_1.txt": values, "pair_2.txt": values}
    pairs = read(tmp_path, "tagasovska", files)
    assert [pair.truth for pair in pairs] == [-1, 1]
    assert_holds_x_and_y(pairs[0])


def test_prior_samples(tmp_path):
    np.save(tmp_path / "gplvm_pairs.npy", [np.column_stack([X, Y])])
    np.save(tmp_path / "target_pairs.npy", [-1.0])
    (pair,) = read_benchmark(tmp_path, "npy")
    assert pair.truth == -1
    assert_holds_x_and_y(pair)


@pytest.mark.parametrize(
    ("shape", "labels", "message"),
    [
        ((25, 2), 1, "must have shape"),
        ((1, 25, 3), 1, "must have shape"),
        ((2, 25, 2), 1, "1 labels"),
    ],
)
def test_prior_samples_of_the_wrong_shape_are_refused(tmp_path, shape, labels, message):
    np.save(tmp_path / "gplvm_pairs.npy", np.zeros(shape))
    np.save(tmp_path / "target_pairs.npy", np.ones(labels))
    with pytest.raises(InputError, match=message):
        read_benchmark(tmp_path, "npy")


@pytest.mark.parametrize(
    ("layout", "files", "message"),
    [
        ("ce", {}, "one file named"),
        ("ce", {"a_pairs.csv": "id,A,B\np,1,2\n", "a_targets.csv": "id,T\n"}, "'p'"),
        ("ce", {"a_pairs.csv": "p,1 2,2 3\n", "a_targets.csv": "p,1\n"}, "start with a header"),
        ("mooij", {"pairmeta.txt": "0001 1 1\n"}, "cannot read"),
        ("tagasovska", {"pairs_gt.txt": "-1\n"}, "0 or 1"),
        ("mooj", {}, "did you mean 'mooij'"),
    ],
)
def test_a_malformed_folder_is_refused_with_its_cause(tmp_path, layout, files, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, layout, files)
