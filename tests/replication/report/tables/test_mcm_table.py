from whichway.replication.report.tables.mcm import mcm_table


def test_each_pair_has_one_outcome(scored, study_of):
    verdicts = ["x->y", "y->x", "undecided", "x->y", "x->y"]
    converged = [True, True, False, True, None]
    study = study_of(
        scored("ls", "gplvm", [1, 1]),
        scored("ls", "mcm2", [5, 4, 1, -2, 9], verdict=verdicts, failed=[5], converged=converged),
        scored("ce-tueb", "gplvm", [1]),
        not_run={"bci-default": "No files."},
    )
    table = mcm_table(study)
    columns = ["method", "pairs", "right", "undecided", "wrong", "failed", "not_converged", "auc"]
    assert table.data[columns][:2].to_numpy().tolist() == [
        ["mcm2", 5, 2, 1, 1, 1, 1, 78],
        ["gplvm", 2, 2, 0, 0, 0, 0, 100],
    ]
    missing = table.data[["dataset", "status", "note"]][2:].to_numpy().tolist()
    assert missing == [["bci-default", "not run", "No files."]] * 2
