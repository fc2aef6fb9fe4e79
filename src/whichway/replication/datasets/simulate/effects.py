"""Generated studies with a known effect of x on y: one function for each kind."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit

from whichway.base.column import Array

_POPULATION = 400_000  # rows, whose average effect is the truth to three digits


class KnownEffect(NamedTuple):
    frame: pd.DataFrame  # with the columns x and y
    truth: float
    options: dict[str, Any]  # of `whichway.effect`
    figure: str = "estimate"  # or "ratio", or "last subgroup"


class Kind(NamedTuple):
    draw: Callable[[Generator, int], KnownEffect]
    rows: tuple[int, ...]
    varies: bool  # whether rows differ in their effects, so that a table's average is not the truth


KINDS: dict[str, Kind] = {}


def drawn(name: str, rows: int, rng: Generator) -> KnownEffect:
    kind = KINDS[name]
    table = kind.draw(rng, rows)
    return table._replace(truth=_population_truth(name)) if kind.varies else table


@cache
def _population_truth(name: str) -> float:
    return KINDS[name].draw(np.random.default_rng(0), _POPULATION).truth


def _kind(*rows: int, varies: bool = False) -> Callable[[Any], Any]:
    def register(draw: Any) -> Any:
        KINDS[draw.__name__.replace("_", "-")] = Kind(draw, rows, varies)
        return draw

    return register


def _table(
    x: Array, y: Array, effect: Any, given: dict[str, Any], other: Any = None, **options: Any
) -> KnownEffect:
    frame = pd.DataFrame({"x": 1.0 * x, "y": y, **given, **(other or {})})
    return KnownEffect(frame, float(np.mean(effect)), {"given": list(given), **options})


def _covariates(rng: Generator, rows: int) -> dict[str, Array]:
    c = 1.0 * (rng.random(rows) < 0.4)
    return {"a": rng.normal(size=rows), "b": rng.uniform(-2, 2, rows), "c": c}


def _coin(rng: Generator, chances: Array) -> Array:
    return 1.0 * (rng.random(len(chances)) < chances)


def _names(prefix: str, codes: np.ndarray) -> np.ndarray:
    return np.char.add(prefix, codes.astype(str))


# Independent rows, or rows in many groups


@_kind(100, 1000)
def curved_confounding(rng: Generator, rows: int) -> KnownEffect:
    given = _covariates(rng, rows)
    a, b, c = given.values()
    x = 0.7 * a**2 + np.sin(2 * b) + 0.5 * c + rng.normal(size=rows)
    y = 0.5 * x + a**2 + 1.5 * np.sin(2 * b) + np.tanh(2 * a) - c + rng.normal(size=rows)
    return _table(x, y, 0.5, given)


@_kind(100, 1000)
def two_arms(rng: Generator, rows: int) -> KnownEffect:
    given = _covariates(rng, rows)
    a, b, c = given.values()
    x = _coin(rng, expit(0.7 * a + 0.6 * np.abs(b) - 0.5 * c - 0.7))
    return _table(x, x + np.exp(a / 2) + b**2 - c + rng.normal(size=rows), 1, given)


@_kind(100, 1000, varies=True)
def varying_difference(rng: Generator, rows: int) -> KnownEffect:
    given = _covariates(rng, rows)
    a, b, c = given.values()
    x, effect = _coin(rng, expit(0.8 * a + 0.5 * c - 0.9)), 1 + a
    return _table(x, effect * x + a + 0.5 * b + rng.normal(size=rows), effect, given)


@_kind(100, 1000, varies=True)
def varying_slope(rng: Generator, rows: int) -> KnownEffect:
    given = _covariates(rng, rows)
    a, b, c = given.values()
    x, effect = 0.6 * a + (0.7 + 0.7 * c) * rng.normal(size=rows), 0.5 + c + 0.3 * b
    return _table(x, effect * x + a + rng.normal(size=rows), effect, given)


@_kind(100, 1000)
def unequal_noise(rng: Generator, rows: int) -> KnownEffect:
    given = _covariates(rng, rows)
    a, b, _ = given.values()
    x = 0.6 * a - 0.4 * b + rng.normal(size=rows)
    return _table(x, 0.5 * x + a + 0.5 * b + (0.3 + np.abs(x)) * rng.normal(size=rows), 0.5, given)


@_kind(100, 1000)
def within_groups(rng: Generator, rows: int) -> KnownEffect:
    given, group = _covariates(rng, rows), np.arange(rows) // 5
    level, slope = rng.normal(size=(2, rows))[:, group]
    x = 0.6 * given["a"] + level + rng.normal(size=rows)
    y = (0.5 + 0.3 * slope) * x + given["a"] + 2 * level + rng.normal(size=rows)
    return _table(x, y, 0.5, given, {"g": group}, group="g")


@_kind(100, 1000)
def between_groups(rng: Generator, rows: int) -> KnownEffect:
    given, group = _covariates(rng, rows), np.arange(rows) // 5
    x, level = 1.0 * (group % 2), rng.normal(size=rows)[group]
    y = x + given["a"] + level + rng.normal(size=rows)
    return _table(x, y, 1, given, {"g": group}, group="g")


@_kind(100, 1000, varies=True)
def yes_or_no(rng: Generator, rows: int) -> KnownEffect:
    given = _covariates(rng, rows)
    a, b, c = given.values()
    x, odds = _coin(rng, expit(0.7 * a - 0.3 * b)), a + 0.5 * c - 1
    return _table(x, _coin(rng, expit(odds + x)), expit(odds + 1) - expit(odds), given)


@_kind(100, 1000, varies=True)
def s_shaped_effect(rng: Generator, rows: int) -> KnownEffect:
    given = _covariates(rng, rows)
    x = 0.5 * given["a"] + rng.uniform(-2, 2, rows)
    y = 2 * np.tanh(x) + given["a"] + rng.normal(size=rows)
    return _table(x, y, 2 / np.cosh(x) ** 2, given)


@_kind(200, varies=True)
def saturating_dose(rng: Generator, rows: int) -> KnownEffect:
    x = rng.lognormal(0, 0.9, rows)
    return _table(x, 2 * x / (1 + x) + rng.normal(size=rows), 2 / (1 + x) ** 2, {})


@_kind(200)
def two_doses(rng: Generator, rows: int) -> KnownEffect:
    given = _covariates(rng, rows)
    x = 0.5 * given["a"] + rng.uniform(-2, 2, rows)
    y = 2 * np.tanh(x) + given["a"] + rng.normal(size=rows)
    return _table(x, y, 2 * np.tanh(1.5), given, at=(0, 1.5))


@_kind(1200)
def lost_outcomes(rng: Generator, rows: int) -> KnownEffect:
    severity = rng.normal(size=rows)
    x = _coin(rng, expit(0.4 * severity))
    y = (1 + 0.8 * severity) * x + severity + rng.normal(size=rows)
    y[rng.random(rows) < expit(1.4 * severity - 0.8)] = np.nan
    return _table(x, y, 1, {"severity": severity})


@_kind(2500, varies=True)
def rare_spend(rng: Generator, rows: int) -> KnownEffect:
    visits, x = rng.poisson(3, rows), _coin(rng, np.full(rows, 0.04))
    chance, spread = 0.02 + 0.006 * visits, 1.2
    y = _coin(rng, chance * (1 + 0.5 * x)) * rng.lognormal(3, spread, rows)
    return _table(x, y, 0.5 * chance * np.exp(3 + spread**2 / 2), {"visits": visits})


@_kind(400)
def slopes_of_few_sites(rng: Generator, rows: int) -> KnownEffect:
    site = rng.integers(0, rng.integers(3, 8), rows)
    level, slope, spread = rng.normal(size=(3, 8))[:, site]
    x = level + np.exp(0.3 * spread) * rng.normal(size=rows)
    y = (1 + 0.4 * slope) * x + 2 * level + rng.normal(size=rows)
    return _table(x, y, 1, {}, {"site": _names("s", site)}, group="site")


@_kind(2000)
def effects_by_site(rng: Generator, rows: int) -> KnownEffect:
    """The sites where it works give it to half of their patients, and the others to a tenth."""
    site = np.arange(rows) // 50
    works = rng.integers(0, 2, rows)[site]
    x = _coin(rng, 0.1 + 0.4 * works)
    y = 3 * works * x + rng.normal(size=rows)[site] + rng.normal(size=rows)
    return _table(x, y, 1.5, {}, {"site": _names("s", site)}, group="site")


@_kind(600)
def slopes_by_person(rng: Generator, rows: int) -> KnownEffect:
    """Half of the people do not respond, and x varies far more in them."""
    person = np.arange(rows) // 10
    responds = rng.integers(0, 2, rows)[person]
    x = np.where(responds, 0.7, 2) * rng.normal(size=rows)
    y = 2 * responds * x + rng.normal(size=rows)[person] + rng.normal(size=rows)
    return _table(x, y, 1, {}, {"person": _names("p", person)}, group="person")


@_kind(480)
def trial_of_clinics(rng: Generator, rows: int) -> KnownEffect:
    """6 to 30 clinics of unequal sizes, which no option names."""
    count = rng.integers(6, 31)
    clinic = rng.choice(count, rows, p=rng.dirichlet(np.full(count, 10)))
    x = 1.0 * (clinic % 2)
    y = 0.3 * x + 0.5 * rng.normal(size=count)[clinic] + rng.normal(size=rows)
    return _table(x, y, 0.3, {}, {"clinic": _names("c", clinic)})


@_kind(480)
def clinics_with_sizes(rng: Generator, rows: int) -> KnownEffect:
    """10 to 40 clinics, with a covariate that all rows of a clinic share."""
    count = rng.integers(10, 41)
    clinic, age = np.arange(rows) % count, rng.normal(size=rows)
    size, level = rng.normal(size=(2, count))[:, clinic]
    x = 1.0 * (clinic % 2)
    y = 0.5 * (x + size + level) + age + rng.normal(size=rows)
    other = {"clinic": _names("c", clinic)}
    return _table(x, y, 0.5, {"size": size, "age": age}, other, group="clinic")


@_kind(400)
def trial_with_visits(rng: Generator, rows: int) -> KnownEffect:
    """Each patient has four visits. Those who began worse gain more, and miss more of them."""
    patient, visit = np.divmod(np.arange(rows), 4)
    baseline, level = rng.normal(size=(2, rows))[:, patient]
    x = 1.0 * (patient % 2)
    y = (1 + 0.4 * baseline) * x + baseline + level - 0.3 * visit + rng.normal(size=rows)
    y[rng.random(rows) < expit(baseline + 0.6 * visit - 2)] = np.nan
    other = {"patient": _names("p", patient), "visit": 1 + visit}
    return _table(x, y, 1, {"baseline": baseline}, other)


# Common causes that lines and curves miss


def _confounded(rng: Generator, cause: Array, given: dict[str, Any]) -> KnownEffect:
    x = cause + rng.normal(size=len(cause))
    return _table(x, 0.5 * x + 1.5 * cause + rng.normal(size=len(cause)), 0.5, given)


def _chosen_by(rng: Generator, cause: np.ndarray, given: dict[str, Any]) -> KnownEffect:
    x = _coin(rng, 0.15 + 0.7 * cause)
    return _table(x, x + 3 * cause + rng.normal(size=len(cause)), 1, given)


@_kind(1000)
def crossed_labels(rng: Generator, rows: int) -> KnownEffect:
    region, trade = rng.integers(0, 5, (2, rows))
    given = {"region": _names("r", region), "trade": _names("t", trade)}
    return _confounded(rng, rng.normal(size=(5, 5))[region, trade], given)


@_kind(1000)
def cut_off_on_a_sum(rng: Generator, rows: int) -> KnownEffect:
    scores = rng.normal(size=(3, rows))
    return _chosen_by(rng, scores.sum(axis=0) > 0.5, dict(zip("abc", scores, strict=True)))


@_kind(1000)
def curve_by_sex(rng: Generator, rows: int) -> KnownEffect:
    age, sex = rng.uniform(20, 80, rows), rng.choice(["f", "m"], rows)
    curve = np.where(sex == "f", 1, -1) * np.sin((age - 20) / 10)
    return _confounded(rng, curve, {"age": age, "sex": sex})


@_kind(1000)
def jump_at_65(rng: Generator, rows: int) -> KnownEffect:
    age = rng.integers(30, 91, rows)
    return _chosen_by(rng, age >= 65, {"age": age})


@_kind(1000)
def three_together(rng: Generator, rows: int) -> KnownEffect:
    flags = rng.integers(0, 2, (3, rows))
    return _confounded(rng, 2.0 * flags.all(axis=0), dict(zip("abc", flags, strict=True)))


@_kind(200)
def forty_lines(rng: Generator, rows: int) -> KnownEffect:
    columns = rng.normal(size=(40, rows))
    given = {f"z{at}": column for at, column in enumerate(columns)}
    return _confounded(rng, 0.15 * columns.sum(axis=0), given)


# Whom the effect is about


def _poor_overlap(rng: Generator, rows: int, among: str) -> KnownEffect:
    given = _covariates(rng, rows)
    a, b, c = given.values()
    chance, effect = expit(2 * a + 0.5 * b - 2.5), 1 + 0.7 * a
    x = _coin(rng, chance)
    y = effect * x + np.exp(a / 2) + b - c + rng.normal(size=rows)
    population = {"all": None, "treated": chance, "overlap": chance * (1 - chance)}[among]
    return _table(x, y, np.average(effect, weights=population), given, among=among)


@_kind(1000, varies=True)
def among_all(rng: Generator, rows: int) -> KnownEffect:
    return _poor_overlap(rng, rows, "all")


@_kind(1000, varies=True)
def among_treated(rng: Generator, rows: int) -> KnownEffect:
    return _poor_overlap(rng, rows, "treated")


@_kind(1000, varies=True)
def among_overlap(rng: Generator, rows: int) -> KnownEffect:
    return _poor_overlap(rng, rows, "overlap")


@_kind(400)
def by_a_label(rng: Generator, rows: int) -> KnownEffect:
    a, stage = rng.normal(size=rows), rng.integers(0, 3, rows)
    x = _coin(rng, expit(0.6 * a + 0.4 * stage - 0.4))
    y = 0.5 * stage * x + a + stage + rng.normal(size=rows)
    table = _table(x, y, 1, {"a": a}, {"stage": _names("s", stage)}, by="stage")
    return table._replace(figure="last subgroup")


@_kind(400)
def by_thirds(rng: Generator, rows: int) -> KnownEffect:
    age = rng.uniform(20, 80, rows)
    x = _coin(rng, expit((age - 50) / 25))
    y = (age - 20) / 50 * x + age / 20 + rng.normal(size=rows)
    return _table(x, y, 1, {"age": age}, by="age")._replace(figure="last subgroup")


@_kind(600)
def ratio_of_risks(rng: Generator, rows: int) -> KnownEffect:
    a = rng.normal(size=rows)
    x = _coin(rng, expit(0.6 * a))
    y = _coin(rng, 0.4 * expit(a) * 0.6**x)
    return _table(x, y, 0.6, {"a": a})._replace(figure="ratio")


@_kind(400)
def ratio_of_costs(rng: Generator, rows: int) -> KnownEffect:
    a = rng.normal(size=rows)
    x = _coin(rng, expit(0.6 * a))
    y = 1.3**x * rng.lognormal(0.4 * a, 0.8)
    return _table(x, y, 1.3, {"a": a})._replace(figure="ratio")


@_kind(1500)
def survey_weights(rng: Generator, rows: int) -> KnownEffect:
    """A fifth of the population makes up two thirds of the sample."""
    oversampled = rng.random(rows) < 2 / 3
    x = _coin(rng, np.full(rows, 0.45))
    y = np.where(oversampled, 2, -1) * x + oversampled + rng.normal(size=rows)
    weights = np.where(oversampled, 0.3, 2.4)
    return _table(x, y, 0.2 * 2 - 0.8, {}, {"w": weights}, weights="w")


@_kind(5000)
def counted_rows(rng: Generator, rows: int) -> KnownEffect:
    phone = rng.random(rows) < 0.6
    x = _coin(rng, 0.4 + 0.2 * phone)
    y = _coin(rng, 0.12 - 0.05 * phone + 0.03 * x)
    table = _table(x, y, 0.03, {"device": np.where(phone, "phone", "desk")}, counts="count")
    return table._replace(frame=table.frame.value_counts().reset_index())


# Panels and series


def _persistent(rng: Generator, shape: tuple[int, ...], memory: float) -> Array:
    """Return noise whose every value keeps a share of the last, along the last axis."""
    noise = rng.normal(size=shape)
    for step in range(1, shape[-1]):
        noise[..., step] += memory * noise[..., step - 1]
    return noise


def _panel(rng: Generator, x: Array, effects: Array, truth: float) -> KnownEffect:
    """x and its effects are [firms, years]. Firms with more of x have a higher level."""
    firms, years = x.shape
    level = 2 * x.mean(axis=1, keepdims=True) + rng.normal(size=(firms, 1))
    shocks = 0.4 * np.arange(years) + 0.5 * rng.normal(size=years)
    y = effects * x + level + shocks + _persistent(rng, x.shape, 0.5)
    firm, year = np.indices(x.shape)
    other = {"firm": _names("f", firm.ravel()), "year": 2010 + year.ravel()}
    return _table(x.ravel(), y.ravel(), truth, {}, other)


def _rollout(rng: Generator, starts: np.ndarray, years: int, growth: float) -> KnownEffect:
    since = np.arange(years) - starts[:, None]
    effects = 1 + growth * since
    return _panel(rng, 1.0 * (since >= 0), effects, effects[since >= 0].mean())


@_kind(300)
def panel_of_doses(rng: Generator, rows: int) -> KnownEffect:
    shape = rows // 10, 10
    x = rng.normal(size=(shape[0], 1)) + 0.3 * np.arange(10) + _persistent(rng, shape, 0.5)
    return _panel(rng, x, np.full(shape, 0.5), 0.5)


@_kind(600)
def one_rollout(rng: Generator, rows: int) -> KnownEffect:
    return _rollout(rng, rng.choice([5, 99], rows // 10), 10, 0)


@_kind(600)
def staggered_rollout(rng: Generator, rows: int) -> KnownEffect:
    return _rollout(rng, rng.choice([2, 5, 8, 99], rows // 10), 10, 0.6)


@_kind(300)
def three_treated_firms(rng: Generator, rows: int) -> KnownEffect:
    return _rollout(rng, np.r_[4, 5, 7, np.full(rows // 10 - 3, 99)], 10, 0.3)


@_kind(200)
def two_periods(rng: Generator, rows: int) -> KnownEffect:
    return _rollout(rng, rng.choice([1, 99], rows // 2), 2, 0)


@_kind(200, 600)
def treated_group_given(rng: Generator, rows: int) -> KnownEffect:
    """100 firms, with a column that marks those that ever have the policy."""
    years = rows // 100
    table = _rollout(rng, rng.choice([years // 2, 99], 100), years, 0)
    frame = table.frame.assign(ever=table.frame.groupby("firm")["x"].transform("max"))
    return table._replace(frame=frame, options={"given": ["ever"]})


@_kind(600)
def trends_by_sector(rng: Generator, rows: int) -> KnownEffect:
    """One sector takes up the policy more often, and has a boom of its own at that time."""
    sector = rng.integers(0, 2, rows // 6)
    table = _rollout(rng, np.where(_coin(rng, 0.3 + 0.4 * sector), 3, 99), 6, 0)
    frame = table.frame.assign(sector=np.repeat(_names("s", sector), 6))
    frame["y"] += 2 * np.outer(sector, np.arange(6) >= 3).ravel()
    return table._replace(frame=frame, options={"given": ["sector"]})


@_kind(600)
def rollout_that_stops(rng: Generator, rows: int) -> KnownEffect:
    """A fifth of the firms end the policy after three years, and half of its effect lingers."""
    firms = rows // 10
    since = np.arange(10) - rng.choice([2, 5, 8, 99], (firms, 1))
    stopped = (rng.random((firms, 1)) < 0.2) & (since >= 3)
    x, effects = (since >= 0) & ~stopped, 1 + 0.6 * since
    table = _panel(rng, 1.0 * x, effects, effects[x].mean())
    return table._replace(frame=table.frame.assign(y=table.frame["y"] + 1.1 * stopped.ravel()))


@_kind(600)
def staggered_doses(rng: Generator, rows: int) -> KnownEffect:
    firms = rows // 10
    since = np.arange(10) - rng.choice([2, 5, 8, 99], (firms, 1))
    x, effects = rng.uniform(1, 3, (firms, 1)) * (since >= 0), 1 + 0.6 * since
    return _panel(rng, x, effects, np.sum(effects * x) / x.sum())


@_kind(960)
def policy_of_states(rng: Generator, rows: int) -> KnownEffect:
    """The six firms of a state share its policy and its shocks. No option names the state."""
    states = rows // 48
    starts = np.resize([3, 99, 5, 99], states)
    table = _rollout(rng, np.repeat(starts, 6), 8, 0)
    state = np.arange(rows) // 48
    shocks = _persistent(rng, (states, 8), 0.5)[state, np.arange(rows) % 8]
    frame = table.frame.assign(y=table.frame["y"] + 0.5 * shocks, state=_names("s", state))
    return table._replace(frame=frame)


@_kind(400)
def two_groups(rng: Generator, rows: int) -> KnownEffect:
    """Other people in each of two states and two years."""
    state, after = rng.integers(0, 2, (2, rows))
    x = 1.0 * state * after
    y = x + 2 * state + 1.5 * after + rng.normal(size=rows)
    return _table(x, y, 1, {"state": _names("s", state), "year": 1992 + after})


def _dates(rows: int) -> dict[str, Any]:
    return {"date": pd.date_range("2020-01-01", periods=rows)}


@_kind(100)
def two_trends(rng: Generator, rows: int) -> KnownEffect:
    x, y = 0.06 * np.arange(rows) + rng.normal(size=(2, rows))
    return _table(x, y, 0, {}, _dates(rows))


@_kind(600)
def persistent_series(rng: Generator, rows: int) -> KnownEffect:
    x, y = _persistent(rng, (rows,), 0.8), rng.normal(size=rows)
    for day in range(1, rows):
        y[day] += 0.5 * x[day] + 0.6 * y[day - 1]
    return _table(x, y, 0.5, {}, _dates(rows), time="date")


# Instruments and censored times


def _instrumented(rng: Generator, rows: int, strengths: list[float]) -> KnownEffect:
    a, hidden = rng.normal(size=(2, rows))
    instruments = 0.5 * a + rng.normal(size=(len(strengths), rows))
    x = strengths @ instruments + a + hidden + 0.5 * rng.normal(size=rows)
    y = 0.5 * x + a + hidden + 0.5 * rng.normal(size=rows)
    other = {f"z{at}": column for at, column in enumerate(instruments)}
    return _table(x, y, 0.5, {"a": a}, other, instrument=list(other))


@_kind(800)
def instrument(rng: Generator, rows: int) -> KnownEffect:
    return _instrumented(rng, rows, [0.8])


@_kind(400)
def weak_instrument(rng: Generator, rows: int) -> KnownEffect:
    return _instrumented(rng, rows, [0.08])


@_kind(400)
def three_instruments(rng: Generator, rows: int) -> KnownEffect:
    return _instrumented(rng, rows, [0.2, 0.1, 0.1])


@_kind(600)
def random_offer(rng: Generator, rows: int) -> KnownEffect:
    """Half of the people take it only if it is offered. A fifth always do, and gain more."""
    offered, keenness = _coin(rng, np.full(rows, 0.5)), rng.random(rows)
    always = keenness > 0.8
    x = always | (keenness > 0.3) & (offered == 1)
    y = np.where(always, 2, 1) * x + 2 * keenness + rng.normal(size=rows)
    return _table(x, y, 1, {}, {"offered": offered}, instrument="offered")


@_kind(600, varies=True)
def censored_time(rng: Generator, rows: int) -> KnownEffect:
    """The treated are older, and are followed for a shorter time."""
    age, until = rng.normal(size=rows), 5
    x = _coin(rng, expit(0.8 * age))
    without = 0.2 * np.exp(0.6 * age)
    treated = 0.6 * without
    lived = rng.exponential(1 / np.where(x, treated, without))
    followed = rng.uniform(1, np.where(x, 8, 12))
    effect = np.expm1(-without * until) / without - np.expm1(-treated * until) / treated
    other = {"died": 1.0 * (lived < followed)}
    y = np.minimum(lived, followed)
    return _table(x, y, effect, {"age": age}, other, event="died", until=until)
