"""`fnm`, `mcm1` and `mcm2`: the three models of Guardiani et al. (2022)."""

import numpy as np

from whichway.base.column import Array
from whichway.methods.contract import Fit, Joint, lazy
from whichway.methods.mcm.binning import prepare
from whichway.methods.mcm.settings import Settings


def density(fit: Fit, causes: Array, effects: Array) -> Array:
    """The posterior mean of p(effect | cause), interpolated between the cells' centres.

    It is zero for an effect beyond the grid. A cause beyond it counts as the nearest bin.
    """
    edges = fit.arrays["effect_edges"]
    inside = (effects >= edges[0]) & (effects <= edges[-1])
    by_cause = _weights(causes, fit.arrays["cause_edges"]) @ fit.arrays["conditional"]
    return by_cause @ _weights(effects, edges).T * inside


def _weights(points: Array, edges: Array) -> Array:
    """Of linear interpolation from the bins' centres, shape (points, bins)."""
    centres = (edges[:-1] + edges[1:]) / 2
    return np.column_stack([np.interp(points, centres, unit) for unit in np.eye(len(centres))])


def _method(order: int, *, name: str, label: str, assumes: str) -> Joint:
    return Joint(
        name=name,
        label=label,
        assumes=assumes,
        version=6,
        settings=Settings(),
        extra="mcm",
        requires=("nifty8",),
        gpu=True,
        preprocess=lambda pair, settings, run: prepare(pair, bins=settings.bins, seed=run.seed),
        fit=lazy("methods.mcm.engine:fit_terms", order=order),
        density=density,
    )


FNM = _method(
    0,
    name="fnm",
    label="FNM",
    assumes="only a smooth joint density, which is too little to tell the direction",
)
MCM1 = _method(
    1,
    name="mcm1",
    label="MCM, first order",
    assumes="the effect's mean is a smooth function of the cause; the noise changes little",
)
MCM2 = _method(
    2,
    name="mcm2",
    label="MCM, second order",
    assumes="the effect's mean and spread are smooth functions of the cause",
)
