"""One direction of a pair with covariates, as the picture shows it."""

from dataclasses import replace

import numpy as np

from whichway.analysis.direction.show.axis import Axis, make_axis
from whichway.base.column import Array, Column
from whichway.base.pair import Pair


def adjusted_axes(cause: Axis, effect: Axis, seen: Pair, explained: Array) -> tuple[Axis, Axis]:
    """The cause as recorded, and the effect less the part `explained` by covariates and groups.

    `seen` is the pair as the method saw it, with the cause first, and `explained` is on its
    standardised scale. The effect keeps its units unless the method bent them.
    """
    known = np.isfinite(cause.fitted_edges)
    causes = np.interp(seen.x, cause.fitted_edges[known], cause.edges[known])
    taken_out = "the covariates' effect" if seen.given else "its group's level"
    name = f"{effect.name}, less {taken_out}"
    edges, fitted = effect.edges[effect.visible], effect.fitted_edges[effect.visible]
    slopes = np.diff(edges) / np.diff(fitted)
    if np.allclose(slopes, slopes[0], rtol=1e-3, atol=0):
        unit, origin = slopes[0], edges[0] - slopes[0] * fitted[0]
    else:
        unit, origin, name = 1.0, 0.0, f"{name} (transformed)"
    left = seen.y - explained
    shown = Pair((Column(name, origin + unit * left),) * 2)
    axis = make_axis(shown, shown)
    axis = replace(
        axis, fitted_edges=(axis.edges - origin) / unit, fitted_range=(left.min(), left.max())
    )
    return replace(cause, values=causes), axis
