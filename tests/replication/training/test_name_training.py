"""The regression on pairs of names, and the file of its weights."""

import numpy as np
import pytest
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from whichway.analysis.graph.names.features import pair_features, read_header
from whichway.analysis.graph.names.prior import NamePrior, parsed
from whichway.methods.instant.weights import FOLDS, fold_of
from whichway.replication.datasets.headers import read_headers
from whichway.replication.training.names.regression import Example, Regression
from whichway.replication.training.names.train import SearchedTable, as_text, train


def test_the_regression_is_scikit_learns_on_the_differences():
    pairs = [read_header(header.names)[:: len(header.names) - 1] for header in read_headers()[:40]]
    weights = np.random.default_rng(0).uniform(0.5, 2, len(pairs))
    examples = [Example(*pair, 1.0, weight) for pair, weight in zip(pairs, weights, strict=True)]
    found = Regression(examples).fit(lambda _: 2.0, {}, [True] * len(pairs))

    vectorizer = DictVectorizer(sparse=False)
    parts = [part for a, b in pairs for part in (a.features, b.features, pair_features(a, b))]
    rows = vectorizer.fit_transform(parts)
    signs = np.resize([1, -1], len(pairs))
    terms = (rows[0::3] - rows[1::3] + rows[2::3]) * signs[:, None]
    model = LogisticRegression(C=4, fit_intercept=False, tol=1e-8).fit(terms, signs, weights)
    assert [found[name] for name in vectorizer.feature_names_] == pytest.approx(
        model.coef_[0], abs=0.01
    )


def test_a_folds_weights_do_not_depend_on_its_own_tables():
    origins = {fold_of(str(number)): str(number) for number in range(100)}

    def weights(earlier, later):
        tables = [
            SearchedTable(
                origin, ["age", "pay"], frozenset([("age", "pay")]), [("age", "pay", 0.7)]
            )
            for origin in origins.values()
        ]
        edges = [("zorb", "quux", 0.9)]
        tables.append(
            SearchedTable(origins[0], ["zorb", "quux"], frozenset([(earlier, later)]), edges)
        )
        return as_text(train(read_headers()[:20], tables, seed=0))

    one, other = weights("zorb", "quux"), weights("quux", "zorb")
    assert parsed(one, fit=0) == parsed(other, fit=0)
    odds = [
        NamePrior(["zorb", "quux"], parsed(text, fit)).log_odds("zorb", "quux")
        for text, fit in [(one, FOLDS), (one, 0), (other, FOLDS)]
    ]
    assert list(np.sign(odds)) == [1, 0, -1]
