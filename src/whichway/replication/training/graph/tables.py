"""Random tables to learn directions from. They share no code with the tables that test the graph.

A table has one style, which says how curved its mechanisms are and what kinds of column it has.
On top of any style come hidden causes, errors of measurement, rounding and missing cells.
"""

from dataclasses import dataclass
from itertools import combinations

import networkx as nx
import numpy as np
from scipy.special import expit, softmax

from whichway.base.column import Array, Column

Rng = np.random.Generator


@dataclass(frozen=True)
class Style:
    share: float  # of the tables
    curved: float  # the chance that a cause acts along a curve
    normal: float  # the chance that a column's noise is normal
    forms: dict[str, float]  # the relative chance of each way to record a column
    roots: dict[str, float] | None = None  # the same for columns without causes, if it differs
    outcome: bool = False  # whether the last column is a rare event with several weak causes


_NUMBERS = {"number": 1.0}
_ANSWERS = {"rating": 3, "flag": 2, "skewed": 1.5, "count": 1, "number": 1, "category": 0.5}
_ANY: dict[str, float] = {
    "number": 6,
    "skewed": 1,
    "rating": 1,
    "bounded": 1,
    "flag": 1,
    "count": 1,
    "category": 1,
}
_PATIENTS = {"number": 3, "skewed": 1.5, "event": 1.5, "rating": 0.5}
STYLES = {
    "curves": Style(0.17, 0.75, 0.3, _NUMBERS),
    "scales": Style(0.15, 0.75, 0.3, {"number": 5, "rating": 2, "bounded": 2, "skewed": 0.7}),
    "mixed": Style(0.12, 0.6, 0.5, _ANY),
    "lines": Style(0.04, 0, 0.1, _NUMBERS),
    "linear-gaussian": Style(0.13, 0, 1, _NUMBERS),
    "gentle": Style(0.05, 0.35, 1, {"number": 2, "skewed": 1}),
    "experiment": Style(0.04, 0.4, 0.7, {"number": 2, "skewed": 2, "count": 1}, {"factor": 1}),
    "survey": Style(0.05, 0.2, 0.9, _ANSWERS, {"flag": 2, "age": 1.5, "category": 1, "number": 1}),
    "events": Style(
        0.06,
        0.15,
        0.9,
        {"event": 3, "skewed": 1, "number": 1},
        {"skewed": 1, "number": 1, "flag": 0.3},
    ),
    "counts": Style(0.05, 0.3, 1, {"count": 1, "zeros": 3}),
    "network": Style(0.14, 0, 0, {}),
    # These have no share, since a fixed number of each is drawn in addition.
    "cohort": Style(0, 0.15, 0.9, _PATIENTS, {"sex": 2, "age": 1, "number": 1, "skewed": 1}),
    "risks": Style(0, 0.1, 0.9, {"skewed": 2, "number": 1}, outcome=True),
}


def draw_table(rng: Rng, name: str = "") -> tuple[list[Column], nx.DiGraph, str]:
    """The columns, the graph of their names, and the style, which is drawn if it has no `name`."""
    name = name or rng.choice(list(STYLES), p=[style.share for style in STYLES.values()])
    size = int(
        rng.choice([2, 3, 4, 5, 6, 7, 8, 9, 10], p=np.array([1, 2, 3, 3, 3, 3, 2, 2, 1]) / 20)
    )
    rows = int(np.exp(rng.triangular(np.log(80), np.log(700), np.log(1600))))
    density = rng.uniform(1.6, 3.6) / max(size - 1, 3)
    graph = nx.empty_graph(size, nx.DiGraph)
    graph.add_edges_from(pair for pair in combinations(range(size), 2) if rng.random() < density)
    if STYLES[name].outcome:
        size, rows = min(max(size, 3), 7), 2 * rows
        graph = nx.empty_graph(size, nx.DiGraph)
        graph.add_edges_from(pair for pair in combinations(range(size), 2) if rng.random() < 0.12)
        graph.add_edges_from((at, size - 1) for at in range(size - 1) if rng.random() < 0.75)
    if name == "network":
        columns = _network(graph, 4 * rows, rng)
    else:
        columns = _measured(graph, STYLES[name], rows, rng)
    if name != "network" and rng.random() < 0.15:
        _blank_cells(columns, rng)
    return columns, nx.relabel_nodes(graph, str), name


def _measured(graph: nx.DiGraph, style: Style, rows: int, rng: Rng) -> list[Column]:
    exact = style == STYLES["linear-gaussian"]
    noisiness = rng.uniform(0.4, 1.2)
    error = rng.uniform(0.2, 0.55) if rng.random() < 0.2 and not exact else 0
    interacting, confounded = rng.random(2) < (0.2 * (style.curved > 0), 0.15 * (not exact))
    hidden, decimals = rng.normal(size=rows), rng.choice([1, 2, 3, 8])
    # Effects see either the value that was recorded, or the one beneath it.
    see_record = rng.random() < (0.25 if style == STYLES["scales"] else 0.75)
    acting: list[Array] = []
    columns = []
    for at in graph:
        causes = [acting[each] for each in graph.predecessors(at)]
        if confounded and rng.random() < 0.35:
            causes.append(hidden)
        signal = _signal(causes, style.curved, interacting, rng) if causes else np.zeros(rows)
        noise = _noise(style.normal, rows, rng) * noisiness * rng.uniform(0.6, 1.4)
        if causes and interacting:
            noise *= np.exp(rng.normal(0, 0.4) * np.tanh(causes[0]))
        forms = style.roots if style.roots and not causes else style.forms
        if style.outcome and at == len(graph) - 1:
            forms, noise = {"event": 1}, 1.5 * noise
        latent = _unit(signal + noise)
        form = rng.choice(list(forms), p=np.array(list(forms.values())) / sum(forms.values()))
        seen = latent + error * rng.normal(size=rows)
        values = _record(form, signal if form == "zeros" else seen, rng).round(decimals)
        if form in ("category", "factor"):
            latent = _unit(rng.normal(size=int(values.max()) + 1)[values.astype(int)])
        elif (
            form in ("zeros", "age", "sex")
            or see_record
            and form in ("rating", "flag", "event", "count")
        ):
            latent = _unit(np.sqrt(values))
        acting.append(latent)
        as_text = form in ("category", "factor") and rng.random() < 0.7
        columns.append(Column(str(at), values, "nominal" if as_text else "continuous"))
    return columns


def _signal(causes: list[Array], curved: float, interacting: bool, rng: Rng) -> Array:
    terms = [_curve(each, rng) if rng.random() < curved else each for each in causes]
    if interacting and len(causes) > 1:
        terms.append(causes[0].clip(-2, 2) * causes[-1].clip(-2, 2))
    sizes = rng.uniform(0.4, 1, len(terms)) * rng.choice([-1, 1], len(terms))
    return _unit(sizes @ np.array([_unit(term) for term in terms]))


def _curve(cause: Array, rng: Rng) -> Array:
    moved = rng.uniform(0.7, 2.5) * (cause - rng.normal(0, 0.6))
    match rng.integers(6):
        case 0:
            return expit(2 * moved)
        case 1:
            return np.abs(moved) ** rng.uniform(1, 2)
        case 2:
            return np.maximum(moved, 0.1 * moved)
        case 3:
            return np.exp(rng.choice([-0.7, 0.7]) * cause.clip(-3, 3))
        case 4:
            return np.sin(0.8 * moved + rng.uniform(0, np.pi))
    bumps = np.exp(-((cause[:, None] - np.linspace(-3, 3, 7)) ** 2) / rng.uniform(1, 2.5))
    return bumps @ rng.normal(size=7)


def _noise(normal: float, rows: int, rng: Rng) -> Array:
    if rng.random() < normal:
        return rng.normal(size=rows)
    match rng.integers(5):
        case 0 | 1:
            return _unit(rng.beta(rng.uniform(0.9, 2), rng.uniform(0.9, 2), rows))
        case 2:
            return _unit(rng.standard_t(rng.uniform(4, 8), rows))
        case 3:
            return _unit(rng.gamma(rng.uniform(1, 6), size=rows)) * rng.choice([-1, 1])
    return _unit(rng.normal(size=rows) * rng.exponential(size=rows) ** 0.4)


def _record(form: str, latent: Array, rng: Rng) -> Array:
    rows = len(latent)
    match form:
        case "skewed":
            return 10 * np.exp(rng.uniform(0.2, 0.9) * latent.clip(-5, 5))
        case "rating":
            points = rng.integers(3, 9)
            return np.round(points * (0.5 + (latent + rng.normal(0, 0.5)) / 4.2)).clip(1, points)
        case "bounded":
            moved = rng.uniform(1, 3) * (latent + rng.normal(0, 0.5))
            return 100 * (expit(moved) if rng.random() < 0.6 else (0.5 + moved / 6).clip(0, 1))
        case "flag":
            return 1.0 * (latent > np.quantile(latent, rng.uniform(0.2, 0.8)))
        case "sex":
            return 1.0 * (latent > rng.normal(0, 0.1))
        case "event":
            return 1.0 * (latent > np.quantile(latent, rng.uniform(0.8, 0.97)))
        case "count":
            return 1.0 * rng.poisson(np.exp(rng.uniform(0, 2.5) + 0.7 * latent.clip(-3, 3)))
        case "zeros":
            mean = np.exp(rng.uniform(0.8, 2.2) + rng.uniform(0.3, 0.8) * latent.clip(-3, 3))
            return 1.0 * rng.poisson(mean) * (rng.random(rows) > rng.uniform(0.1, 0.5))
        case "category":
            slopes = rng.normal(0, 2, rng.integers(3, 7))
            return _sample(softmax(np.outer(latent, slopes), axis=1), rng)
        case "factor":
            return 1.0 * (rng.permutation(rows) % rng.integers(2, 7))
        case "age":
            return np.round(18 + rng.uniform(30, 70) * rng.beta(1, rng.uniform(1, 2), rows))
    return latent


def _network(graph: nx.DiGraph, rows: int, rng: Rng) -> list[Column]:
    """Categories alone. A column's probabilities are free in each cell, or add up over causes."""
    sizes = rng.integers(2, rng.integers(3, 7), len(graph))
    sharpness, kind = np.exp(rng.uniform(0, 1.3)), rng.choice(["nominal", "continuous"])
    additive = rng.random() < 0.35
    codes: list[np.ndarray] = []
    for at in graph:
        causes, utility = list(graph.predecessors(at)), np.zeros((rows, sizes[at]))
        if causes and not additive:
            cell = np.ravel_multi_index([codes[each] for each in causes], tuple(sizes[causes]))
            utility += sharpness * rng.normal(size=(cell.max() + 1, sizes[at]))[cell]
        for each in causes if additive else ():
            utility += 0.7 * sharpness * rng.normal(size=(sizes[each], sizes[at]))[codes[each]]
        utility += rng.normal(0, 0.6, sizes[at])
        codes.append(_sample(softmax(utility, axis=1), rng).astype(int))
    return [Column(str(at), 1.0 * values, kind) for at, values in enumerate(codes)]


def _blank_cells(columns: list[Column], rng: Rng) -> None:
    """In one or two columns: at random, or where another column is high."""
    whole = [_unit(column.values) for column in columns]
    for at in rng.choice(len(columns), rng.integers(1, 3), replace=False):
        other = whole[(at + rng.integers(1, len(columns))) % len(columns)]
        chance = expit(rng.choice([0, 3]) * other - rng.uniform(1, 2.5))
        columns[at].values[rng.random(len(chance)) < chance] = np.nan


def _sample(chances: Array, rng: Rng) -> Array:
    return 1.0 * np.argmax(np.log(chances + 1e-300) + rng.gumbel(size=chances.shape), axis=1)


def _unit(values: Array) -> Array:
    return (values - values.mean()) / (values.std() + 1e-12)
