"""The terms of the three regressions, from standardised statistics of shape [a, b, statistic].

A term of a direction changes its sign when a and b are swapped, and so do the log odds.
"""

from collections.abc import Sequence

import numpy as np

from whichway.base.column import Array

# What the search and the pair's shape say, and the circumstances that make it more or less sure.
_SIGNS = ("lead", "compelled", "shape_lead", "alone", "shape")
_CIRCUMSTANCES = (
    *("rows", "evidence", "entropy", "misfit", "table_lead"),
    *("table_misfit", "table_bend", "table_entropy", "table_normality"),
)
_OF_SEARCH = (
    *(*_SIGNS, "lead_per_row", "relative_lead", "extra_edges"),
    *("lead_unlike", "lead_coarse", "lead_of_size", "shape_unlike"),
)
_OF_MECHANISM = (
    *("heap", "even_split", "rare_level"),
    *("as_collider", "related_share", "several_sources"),
)
# A term on a smaller scale is shrunk more. The search says little about a real table, and a
# generator's columns say little about other tables'.
_SEARCH_SCALE, _MECHANISM_SCALE, _OTHER_SCALE, _PRODUCT_SCALE = 0.5, 2.0, 0.1, 0.5
_LEAD_KNOTS = (
    0.3,
    0.6,
    1.2,
    2.0,
)  # standard deviations, beyond each of which a lead may count less
_BENT = ("lead", "lead_of_size", "shape_lead")  # few nats mean more if they save an edge
_SIZES = ("rows", "columns")  # a table is no more real for its size


def real_terms(statistics: Array, names: Sequence[str]) -> Array:
    """Each statistic and its absolute value, so that the regression can bend once in each."""
    statistics = statistics * np.where(np.isin(names, _OF_SEARCH), _SEARCH_SCALE, 1)
    terms = np.concatenate([statistics, np.abs(statistics)], axis=2)
    return terms - terms.swapaxes(0, 1)


def mechanism_terms(statistics: Array, names: Sequence[str]) -> Array:
    reverse = statistics.swapaxes(0, 1)
    gaps, means = statistics - reverse, (statistics + reverse) / 2
    signs = gaps[..., [names.index(name) for name in _SIGNS]]
    circumstances = means[..., [names.index(name) for name in _CIRCUMSTANCES]]
    products = (signs[..., :, None] * circumstances[..., None, :]).reshape(*gaps.shape[:2], -1)
    knots = 2 * np.array(_LEAD_KNOTS)
    leads = [gaps[..., [names.index(name)]].clip(-knots, knots) for name in _BENT]
    scales = np.select(
        [np.isin(names, _OF_SEARCH), np.isin(names, _OF_MECHANISM)],
        [1, _MECHANISM_SCALE],
        _OTHER_SCALE,
    )
    terms = np.concatenate([scales * gaps, _PRODUCT_SCALE * products, *leads], axis=2)
    # Two tables of probabilities that imply the same independences fit alike, whatever made them.
    return terms * (statistics[..., [names.index("tied_tables")]] <= 0)


def gate_terms(statistics: Array, names: Sequence[str], arrows: np.ndarray) -> Array:
    """For a whole table: each statistic's mean and spread on `arrows`, and its gap along them."""
    statistics = statistics[..., ~np.isin(names, _SIZES)]
    forward, backward = statistics[arrows], statistics.swapaxes(0, 1)[arrows]
    both = np.concatenate([forward, backward])
    return np.concatenate([both.mean(axis=0), both.std(axis=0), (forward - backward).mean(0) / 2])
