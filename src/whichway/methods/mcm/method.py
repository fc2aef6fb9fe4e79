"""`fnm`, `mcm1` and `mcm2`: the three models of Guardiani et al. (2022)."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from whichway.base.column import Array
from whichway.methods.contract import Fit, Joint, lazy
from whichway.methods.mcm.binning import prepare
from whichway.methods.mcm.settings import NIFTY_ROUTES, Settings


@dataclass(frozen=True, kw_only=True)
class Mcm(Joint):
    def configured(self, changes: Mapping[str, Any]) -> Self:
        """Only NIFTy's routes need the extra that installs it."""
        method = super().configured(changes)
        if method.settings.route in NIFTY_ROUTES:
            return replace(method, extra="mcm", requires=("nifty8",))
        return replace(method, extra=None, requires=())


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


def _method(order: int, *, name: str, label: str, assumes: str) -> Mcm:
    return Mcm(
        name=name,
        label=label,
        assumes=assumes,
        version=7,
        settings=Settings(),
        gpu=True,
        preprocess=lambda pair, settings, run: prepare(pair, bins=settings.bins),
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
