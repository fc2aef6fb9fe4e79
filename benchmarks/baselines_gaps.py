"""Why do some baselines' AUCs on CE-Tueb differ from Table 1? Each row changes one choice.

    python benchmarks/baselines_gaps.py [lingam] [anm] [gpi] [cdci] [--mirror FOLDER]

With the mirror's Tübingen weights, weighted AUCs are shown too. These experiments explain the
gaps. No setting of any method comes from them. `--scores FOLDER` reuses what
`baselines_tuebingen.py --out FOLDER` wrote, which saves GPI's minutes.
"""

import argparse
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
from baselines_tuebingen import QUOTED, auc_text, scores, tuebingen

from whichway.data.column import Array
from whichway.data.pair import Pair
from whichway.datasets.formats import read_pairmeta
from whichway.evaluation.metrics import auc
from whichway.methods.baselines.cdci import DIVERGENCES
from whichway.methods.baselines.gpi import GPI, RESOLUTION
from whichway.methods.baselines.hsic import hsic
from whichway.methods.baselines.mixture_code import code_length
from whichway.methods.baselines.third_party import cdt_module, contained
from whichway.methods.registry import get_method

Rows = Iterator[tuple[str, Array]]  # a label, and each pair's score


def each_pair(score: Callable[[Pair], object]) -> Array:
    return np.array([score(pair) for pair in tuebingen().values()])


def lingam(ours: Array) -> Rows:
    from sklearn.decomposition import FastICA

    def by_ica(x: Array, y: Array, seed: int) -> float:
        """The first LiNGAM (Shimizu et al. 2006) drops the smaller of the two coefficients."""
        ica = FastICA(max_iter=1000, random_state=seed).fit(np.column_stack([x, y]))
        unmixing = np.abs(ica.components_)
        if unmixing[0, 0] * unmixing[1, 1] < unmixing[0, 1] * unmixing[1, 0]:
            unmixing = unmixing[::-1]
        return unmixing[1, 0] / unmixing[1, 1] - unmixing[0, 1] / unmixing[0, 0]

    for seed in range(3):
        ica = partial(by_ica, seed=seed)
        yield f"ICA, standardised, seed {seed}", each_pair(lambda p, f=ica: f(p.x, p.y))
        yield (
            f"ICA, original units, seed {seed}",
            each_pair(lambda p, f=ica: f(p.values[0], p.values[1])),
        )
    yield (
        "units alone: log sd(y)/sd(x)",
        each_pair(lambda p: np.log(p.values[1].std() / p.values[0].std())),
    )


def anm(ours: Array) -> Rows:
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    def fixed(cause: Array, effect: Array) -> Array:
        """cdt's regression: length scale 1, and no noise."""
        inputs = cause[:, None]
        return effect - GaussianProcessRegressor().fit(inputs, effect).predict(inputs)

    def fitted(cause: Array, effect: Array) -> Array:
        """Hoyer et al.'s: scales and noise by marginal likelihood, here on about 200 rows."""
        inputs, few = cause[:, None], slice(None, None, max(1, len(cause) // 200))
        kernel = kernels.ConstantKernel() * kernels.RBF() + kernels.WhiteKernel(0.5)
        kernel = GaussianProcessRegressor(kernel).fit(inputs[few], effect[few]).kernel_
        model = GaussianProcessRegressor(kernel, optimizer=None).fit(inputs, effect)
        return effect - model.predict(inputs)

    found = defaultdict(list)
    with cdt_module("ANM") as cdt:
        for pair in (pair.sample(1000, 0) for pair in tuebingen().values()):
            for regress in (fixed, fitted):
                sides = [(a, regress(a, b)) for a, b in ((pair.x, pair.y), (pair.y, pair.x))]
                for rows, test in (("200", cdt.normalized_hsic), ("all", hsic)):
                    forward, backward = (test(*side) for side in sides)
                    label = f"1,000 rows, {regress.__name__} GP, HSIC on {rows}"
                    found[label].append(backward - forward)
                    found[f"{label}, log ratio"].append(np.log(backward / forward))
    yield from ((label, np.array(values)) for label, values in found.items())


def gpi(ours: Array) -> Rows:
    def cause_codes(pair: Pair, floor: float) -> float:
        pair = pair.sample(GPI.max_rows, 0)
        return code_length(pair.y, floor) - code_length(pair.x, floor)

    causes = each_pair(partial(cause_codes, floor=RESOLUTION))
    yield "the cause's code alone", causes
    yield "the effect's code alone", ours - causes
    for floor in (1e-2, 1e-4, 1e-5):
        changed = each_pair(partial(cause_codes, floor=floor))
        yield f"least variance in the cause's mixture {floor:g}", ours - causes + changed


def cdci(ours: Array) -> Rows:
    def costs(cause: Array, effect: Array, *, by_rows: bool, least: int, reach: int) -> Array:
        edges = np.arange(-reach + 0.25, reach, 0.5)

        def cells(values: Array, yardstick: Array) -> Array:
            return np.digitize((values - yardstick.mean()) / (yardstick.std() or 1), edges)

        bulk = cause[np.abs(cause) < reach]
        bins = cells(cause, bulk if len(bulk) else cause)
        groups = [effect[bins == each] for each in np.flatnonzero(np.bincount(bins) >= least)]
        counts = np.array([np.bincount(cells(g, g), minlength=len(edges) + 1) for g in groups])
        counts = counts[:, counts.any(axis=0)]
        sizes = counts.sum(axis=1)
        average = partial(np.average, axis=0, weights=sizes if by_rows else None)
        histograms = counts / sizes[:, None]
        return np.array([average(d(histograms, average(histograms))) for d in DIVERGENCES.values()])

    def variants(by_rows: bool, least: int, reach: int) -> Array:
        cost = partial(costs, by_rows=by_rows, least=least, reach=reach)
        return each_pair(lambda p: cost(p.y, p.x) - cost(p.x, p.y)).T

    yield "best of 5: our bins", max(variants(True, 5, 3), key=auc)
    yield "best of 5: bins weighed alike", max(variants(False, 5, 3), key=auc)
    # The authors weigh bins alike and skip those under 13 rows. Their one setting is the reach.
    for reach in range(1, 6):
        theirs = variants(False, 13, reach)
        yield f"best of 5: the authors' bins, to ±{reach}", max(theirs, key=auc)
        yield f"worst of 5: the authors' bins, to ±{reach}", min(theirs, key=auc)


EXPERIMENTS = {"lingam": lingam, "anm": anm, "gpi": gpi, "cdci": cdci}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("methods", nargs="*", default=list(EXPERIMENTS))
    parser.add_argument("--mirror", type=Path, default=os.environ.get("WHICHWAY_DATA_MIRROR"))
    parser.add_argument("--scores", type=Path)
    options = parser.parse_args()
    weights = None
    if options.mirror:
        official = read_pairmeta(options.mirror / "tuebingen").set_index("id").weight
        weights = official[[int(name) for name in tuebingen()]].to_numpy()
    for name in options.methods:
        print(f"{name}: quoted {QUOTED[name]}")
        if options.scores:
            ours = pd.read_csv(options.scores / f"{name}.csv").score.to_numpy()
        else:
            ours = scores(get_method(name), tuebingen()).score.to_numpy()
        with contained():  # the fits warn of bounds and of slow convergence
            for label, margins in chain([("as whichway runs it", ours)], EXPERIMENTS[name](ours)):
                line = f"  {label:50} {auc_text(margins)}"
                if weights is not None:
                    line += f", weighted {100 * auc(margins, weights):.1f}"
                print(line, flush=True)


if __name__ == "__main__":
    main()
