import hashlib
import pickle
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from whichway import InputError
from whichway.replication.datasets.authors_bounds import load_safely, read_authors_bounds
from whichway.replication.datasets.fetch import Source, fetch

NET = "fullscore-net_pairs-{}_start:20_end:22.p"
TUEBINGEN = "fullscore-cep-run_start:50_end:55.p"


def source_of(mirror, folder, files):
    (mirror / folder).mkdir(parents=True)
    for name, content in files.items():
        (mirror / folder / Path(name).name).write_bytes(content)
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    return Source(folder, "", digests)


def test_each_term_takes_its_best_run_and_each_pair_its_official_number(tmp_path):
    restarts = {0: (1.0, 6.0, 3.0, 8.0), 1: (5.0, 2.0, 7.0, 4.0)}
    stored = {
        NET.format("first"): {"scores": [((1.0, 9.0), (3.0, 9.0)), ((5.0, 6.0), (7.0, 8.0))]},
        NET.format("second"): {"scores": [((9.0, 2.0), (9.0, 4.0))]},
        TUEBINGEN: {"final_scores": defaultdict(None, {50: restarts, 51: restarts})},
    }
    mirror, raw = tmp_path / "mirror", tmp_path / "raw"
    results = source_of(mirror, "fits", {name: pickle.dumps(each) for name, each in stored.items()})
    targets = b"SampleID,Target\npair21,-1.0\npair22,1.0\n"
    labels = source_of(mirror, "labels", {"net/files/CE-Net_targets.csv": targets})
    for source in (results, labels):
        assert fetch(source, raw / source.folder, mirror=mirror, download=False) == ""
    assert not [path for path in raw.rglob("*") if ":" in path.name]
    assert fetch(results, tmp_path / "again", mirror=raw, download=False) == ""

    assert read_authors_bounds(results, labels, raw).to_numpy().tolist() == [
        ["ce-net", "21", -1, -1, -2, -3, -4],
        ["ce-net", "22", 1, -5, -6, -7, -8],
        ["ce-tueb", "51", 1, -1, -2, -3, -4],  # pair 52 is one of vectors
    ]


class Toucher:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize(("is_listed", "why"), [(False, "its digest"), (True, "names 'pathlib")])
def test_an_altered_file_or_another_class_is_refused_and_nothing_in_it_runs(
    tmp_path, is_listed, why
):
    path, trace = tmp_path / "bounds.p", tmp_path / "trace"
    path.write_bytes(pickle.dumps({"scores": Toucher(trace)}))
    listed = path.read_bytes() if is_listed else b"the original"
    with pytest.raises(InputError, match=why):
        load_safely(path, hashlib.sha256(listed).hexdigest())
    assert not trace.exists()
    pickle.loads(path.read_bytes())
    assert trace.exists()  # as an ordinary load would have left it


def test_the_real_files_hold_every_pair_of_the_five_data_sets(authors_bounds):
    counts = authors_bounds["dataset"].value_counts().to_dict()
    assert counts == {"ce-cha": 300, "ce-multi": 300, "ce-net": 300, "ce-gauss": 300, "ce-tueb": 99}
    assert np.isfinite(authors_bounds[["x", "y|x", "y", "x|y"]]).all(axis=None)
