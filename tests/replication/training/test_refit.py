import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from whichway.base.errors import InputError
from whichway.replication.training.calibration import refit


def scores(pairs=40):
    """Pooled scores that are right as often as the scale 0.7 says."""
    rng = np.random.default_rng(0)
    size, truth = np.exp(rng.normal(2, 2, pairs)), np.resize([1, -1], pairs)
    margins = np.where(rng.random(pairs) < expit(0.7 * np.arcsinh(size / 0.7)), size, -size)
    columns = {"pair": np.arange(pairs), "truth": truth, "pooled": truth * margins}
    same = {"method": "auto", "status": "ok", "rows": 100, "score": 1.0}
    columns["dataset"] = np.resize(["real-pairs", *3 * ["ordinary-pairs"]], pairs)
    return pd.DataFrame({**columns, **same, "group": np.resize(list("abcde"), pairs)})


def test_refit_recovers_a_known_scale():
    assert refit(scores(10_000))["scale"] == pytest.approx(0.7, rel=0.1)


def test_refit_uses_only_autos_real_pairs_in_any_order():
    own = scores()
    others = [own.assign(method="gplvm", pooled=1.0), own.assign(dataset="ce-tueb", pooled=1.0)]
    stored = json.loads(json.dumps(refit(pd.concat([own[::-1], *others]))))
    assert stored == refit(own)
    assert stored["provenance"]["pairs"] == {"ordinary-pairs": 30, "real-pairs": 10}
    assert stored["provenance"]["sources"] == 5


def test_refit_says_what_it_lacks():
    with pytest.raises(InputError, match="'auto' on 'ordinary-pairs'"):
        refit(scores().assign(dataset="real-pairs"))
