from whichway.replication.study.datasets import expected_pairs, folder_digest


def test_an_edit_to_a_listed_pair_in_a_subfolder_is_noticed(tmp_path):
    (tmp_path / "labels.csv").write_text("pair,truth\na/dose,1\nb/dose,-1\n")
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "dose.csv").write_text("x,y\n1,2\n")
    entry = {"folder": str(tmp_path)}
    digests = [folder_digest(entry)]

    (tmp_path / "a/plot.png").write_text("no pair")
    assert folder_digest(entry) == digests[0]
    for name in "ab":
        (tmp_path / name / "dose.csv").write_text("x,y\n1,3\n")
        digests.append(folder_digest(entry))

    assert len(set(digests)) == 3
    assert expected_pairs(entry) == 2
