import numpy as np

from whichway.replication.report.tables.error_probability import error_probability_table


def test_errors_on_the_prior_and_outside_it(scored, study_of):
    study = study_of(
        scored("sim", "gplvm", [1, -1, 0, 1]),
        scored("prior-samples", "gplvm", [-1] + [1] * 99, failed=[50]),
        scored("prior-samples", "igci", [-1] * 100),
        not_run={"gplvm-prior": "No files."},
    )
    table = error_probability_table(study)
    assert table.data["dataset"].tolist() == ["prior-samples", "gplvm-prior", "sim"]
    figures = table.data[["probability", "deviation_bound", "quoted_probability"]]
    expected = [[0.02, 0.05, 0], [np.nan, np.nan, 0], [0.5, 0.25, np.nan]]
    np.testing.assert_allclose(figures, expected)
    assert table.shown["Drawn from"].tolist() == ["the prior", "the prior", "outside it"]
    assert table.shown["Probability of error"][1] == "not run"
