"""What a column's own values say about its role, in any units and with either sign."""

import numpy as np

from whichway.base.column import Array, Column, standardise
from whichway.stats.additive.basis import normal_scores

LEAST_SHORTFALL = 0.002  # added to what a correlation lacks of 1, so that its log stays finite
_SAME_GAP = 1e-3  # the relative difference up to which two gaps between levels are one step


def describe(column: Column) -> dict[str, float]:
    values = column.values[~np.isnan(column.values)]
    levels, counts = np.unique(values, return_counts=True)
    rows, shares = len(values), counts / len(values)
    entropy = -shares @ np.log(shares)
    expected = rows / len(levels)
    repeated = expected >= 2
    found = {
        "nominal": column.kind == "nominal" and len(levels) > 2,
        "two_valued": len(levels) == 2,
        # Sex and treatment split the rows evenly. A rare yes is more often an outcome.
        "even_split": (len(levels) == 2) * max(1 - 5 * (shares.max() - 0.5), 0),
        "rare_level": (len(levels) == 2) * max(4 * (shares.max() - 0.75), 0),
        "levels": np.log(len(levels)),
        "distinct_share": len(levels) / rows,
        "entropy": entropy,
        "evenness": entropy / np.log(len(levels)),
        "commonest_share": shares.max(),
        "single_share": np.mean(counts == 1),
        # A design fills its levels more evenly than chance does.
        "imbalance": repeated * np.log(0.1 + np.var(counts, ddof=1) / expected),
        "missing_share": np.sqrt(1 - rows / len(column.values)),
    }
    shape = _shape(standardise(values), levels, counts)
    return found | (dict.fromkeys(shape, 0.0) if found["nominal"] else shape)


def _shape(values: Array, levels: Array, counts: np.ndarray) -> dict[str, float]:
    gaps, ordered = np.diff(levels), np.sort(values)
    low, lower, middle, upper, high = np.quantile(ordered, [0.05, 0.25, 0.5, 0.75, 0.95])
    even = np.linspace(-(3**0.5), 3**0.5, len(values))
    steps = np.diff(counts) ** 2 / (counts[1:] + counts[:-1])
    ends = sorted([counts[0] / counts[1], counts[-1] / counts[-2]])
    return {
        "skew": np.arcsinh(abs(np.mean(values**3))),
        "kurtosis": np.log(np.mean(values**4)),
        "middle_skew": abs(high + low - 2 * middle) / (high - low + 1e-9),
        "middle_width": (upper - lower) / np.ptp(values),
        "from_normal": np.log(_shortfall(values, normal_scores(values))),
        "from_uniform": np.log(_shortfall(ordered, even)),
        "near_end": np.log(min(-ordered[0], ordered[-1]) + 0.05),
        # Years of age, say, fill a ladder of equal steps.
        "steps": np.log(min(np.ptp(levels) / gaps.min(), 1e4)),
        "equal_steps": np.mean(gaps < gaps.min() * (1 + _SAME_GAP)),
        "widest_gap": np.sqrt(gaps.max() / np.ptp(levels)),
        "heaping": np.log(0.2 + steps.mean()),
        "heap_at_end": np.log(ends[1]),
        "end_share": max(counts[0], counts[-1]) / len(values),
        "thin_end": np.log(min(counts[0], counts[-1]) / counts.mean()),
    }


def _shortfall(values: Array, ideal: Array) -> float:
    return 1 + LEAST_SHORTFALL - np.corrcoef(values, ideal)[0, 1]
