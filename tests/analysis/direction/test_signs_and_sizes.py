import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

from whichway import direction, graph, screen
from whichway.cli import main


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    ("curve", "shape"),
    [(np.exp, "rises"), (lambda x: -3 * np.tanh(2 * x), "falls"), (np.square, "both")],
)
def test_the_shape_and_the_score_are_those_of_the_verdict(rng, curve, shape, tmp_path, capsys):
    cause = pd.Series(rng.uniform(-2, 2, 300), name="a")
    outcome = (curve(cause) + rng.uniform(-0.5, 0.5, 300)).rename("b")
    result = direction(outcome, cause, "instant")
    assert result.verdict == "y->x" and result.to_dict()["score"] < 0
    assert result.to_dict()["shape"] == shape
    words = {"both": "rises and falls"}.get(shape, shape)
    assert f"shape     b {words} with a" in str(result)
    assert "score     +" in str(result) and "(positive favours a -> b)" in str(result)

    frame = pd.concat([outcome, cause], axis=1)
    ranked = screen(frame, "instant")
    assert [*ranked.loc[0, ["score", "shape"]]] == [result.score, shape]
    frame.to_csv(tmp_path / "pair.csv", index=False)
    main(["screen", str(tmp_path / "pair.csv"), "--method", "instant"])
    row = capsys.readouterr().out.splitlines()[1]
    assert " +" in row and row.endswith(words)


def test_the_shape_holds_covariates_fixed_and_follows_a_delay(rng):
    z, noise, other = rng.normal(size=(3, 300))
    x = z + noise / 2
    y = 4 * z - x + other / 4
    assert direction(x, y, "instant").to_dict()["shape"] == "rises"
    assert direction(x, y, "instant", given=z).to_dict()["shape"] == "falls"
    assert "y falls with x (lag 1)" in str(direction(z, other - np.roll(z, 1), "instant", lags=1))


def test_an_edge_has_the_size_of_a_standard_deviation_of_its_cause(rng):
    a, noise, other = rng.normal(size=(3, 600))
    b, c, site = 10 * (a + noise), rng.uniform(-2, 2, 600), rng.choice([*"pqr"], 600)
    y = 3 * a - 0.2 * b + 2 * c**2 + 2 * (site == "q") + other / 2
    frame = pd.DataFrame({"a": a, "b": b, "c": c, "site": site, "y": y})
    found = graph(frame, tiers=[["a", "c", "site"], ["b"], ["y"]])
    assert [*found.edges.columns[5:8]] == ["probability", "size", "lag"]
    sizes = found.edges.set_index(["cause", "effect"])["size"]
    assert [sizes["a", "y"], sizes["b", "y"]] == pytest.approx([3 * a.std(), -0.2 * b.std()], 0.05)
    assert np.isnan(sizes["site", "y"]) and "misleads: 'c' -> 'y'." in " ".join(str(found).split())
    assert found.to_networkx().edges["b", "y"]["size"] == sizes["b", "y"]
    signs = [text.get_text()[:3] for text in found.plot().findobj(Text)]
    assert [signs.count(f"({sign})") for sign in "+−±"] == [2, 1, 1]


def test_sizes_are_within_groups_and_follow_lags(rng):
    level, x, noise = 3 * rng.normal(size=(10, 1)), *rng.normal(size=(2, 10, 50))
    y = 2 * level - np.roll(x, 1, axis=1) + noise / 2
    columns = {"x": level + x, "y": y, "unit": np.indices(x.shape)[0]}
    frame = pd.DataFrame({name: values.ravel() for name, values in columns.items()})
    (edge,) = graph(frame, group="unit", lags=1).edges.itertuples()
    assert edge.lag == 1 and edge.size == pytest.approx(-frame.x.std(ddof=0), rel=0.1)
