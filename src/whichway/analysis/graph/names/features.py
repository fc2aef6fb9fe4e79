"""A header as the features of each name, and of each pair of names."""

from collections import Counter
from collections.abc import Container, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from whichway.analysis.graph.names.times import ELAPSED, LAG, YEAR, Time, times_of
from whichway.analysis.graph.names.words import BLANK, NUMBERED, UNIT, Word, tokens_of, words_of

# A feature's name begins with its sort. These are the sorts that other modules choose by.
WORD, LETTERS, ROLES, TIMED_ROLES = "word", "letters", "roles", "timed"
_RUNS = (3, 4, 5)  # letters in a row, which relate a new word to those that look like it
_SHORTEST_LEARNT = 3  # letters of a word that is known from the headers alone
_SHORTEST_INSIDE = 5  # and of such a word inside a longer token
_SHIFTS = {"earlier": -1, "later": 1}  # kinds of word that move another in time

Features = dict[str, float]


class Name(NamedTuple):
    """All that is made of a name. One that says nothing has no features."""

    features: Features
    roles: Features  # the kinds of its words, and its place among the header's times
    things: frozenset[str] = frozenset()  # what its words mean, apart from when
    time: Time | None = None
    shift: int = 0  # below 0 for `pretest` or `gdp_lag1`, and above for `posttest`


SILENT = Name({}, {})


def read_header(names: Sequence[str], learnt: Container[str] | None = None) -> list[Name]:
    """`learnt` holds the features that have a weight. Without it, every word counts as known."""
    tokens = [tokens_of(name) for name in names]
    times = times_of(names)
    found = []
    for own, time in zip(tokens, times, strict=True):
        # The week of `bmi_week8` is in its time. As a word, it would speak of a calendar.
        words = _words(time.stem if time else own)
        speaks = time or any(_says_something(word, learnt) for word in words)
        found.append(_name(words, time, _time_roles(time, times)) if speaks else SILENT)
    return found


def with_label(name: Name, label: Name) -> Name:
    """Return the mean of a column's name and its label, or else the one that says something."""
    if not (name.features and label.features):
        return name if name.features else label
    return Name(
        features=_mean(name.features, label.features),
        roles=_mean(name.roles, label.roles),
        things=name.things or label.things,
        time=name.time or label.time,
        shift=name.shift or label.shift,
    )


def pair_features(first: Name, second: Name) -> Features:
    """Each changes its sign when the names are swapped."""
    found: Features = {}
    sort = TIMED_ROLES if first.time or second.time else ROLES
    # No single order suits all kinds: a treatment follows a baseline, but precedes a measurement.
    for one, share in first.roles.items():
        for other, other_share in second.roles.items():
            if one != other:
                feature = f"{sort} {min(one, other)}, {max(one, other)}"
                sign = 1 if one < other else -1
                found[feature] = found.get(feature, 0) + sign * share * other_share
    same_thing = first.things == second.things
    clocks = {time.clock for time in (first.time, second.time) if time}
    both_timed = first.time and second.time and len(clocks) == 1
    if both_timed or (same_thing and clocks == {LAG}):  # `gdp` is `gdp_lag0`
        early, late = (name.time.value if name.time else 0 for name in (first, second))
        found["pair times"] = float(np.sign(late - early))
        if same_thing:
            found["pair series"] = found["pair times"]
    elif first.things & second.things:
        feature = "pair shifted series" if same_thing else "pair shifted"
        found[feature] = float(np.sign(second.shift - first.shift))
    return found


def _words(tokens: Sequence[str]) -> list[Word]:
    spelt = [token for token in tokens if len(token) > 1 and not token.isdigit()]
    return [word for token in spelt for word in words_of(token) if word.kind != BLANK]


def _says_something(word: Word, learnt: Container[str] | None) -> bool:
    if word.kind:
        return word.kind not in (UNIT, NUMBERED)
    if len(word.text) < _SHORTEST_LEARNT:
        return False
    if learnt is None:
        return True
    spans = combinations(range(len(word.text) + 1), 2)
    inside = [word.text[start:end] for start, end in spans if end - start >= _SHORTEST_INSIDE]
    return any(f"{WORD} {text}" in learnt for text in (word.text, *inside))


def _name(words: list[Word], time: Time | None, time_roles: list[str]) -> Name:
    listed = [word for word in words if word.kind]
    telling = [word for word in listed if word.kind not in (UNIT, NUMBERED)]
    spelt = [word for word in words if word.kind or len(word.text) >= _SHORTEST_LEARNT]
    written = [word.text for word in spelt if not word.guessed]
    shifts = [word.kind for word in words if word.kind in _SHIFTS]
    features = {
        "known": 1.0,
        **_of_unit_length([f"{WORD} {word.text}" for word in spelt]),
        **_of_unit_length([f"{LETTERS} {run}" for text in written for run in _runs(text)]),
        **_of_unit_length([f"meaning {word.kind} {word.meaning}" for word in listed]),
        **_of_unit_length([f"{'guessed' if w.guessed else 'kind'} {w.kind}" for w in listed]),
        **dict.fromkeys([f"shift {kind}" for kind in shifts], 1.0),
        **dict.fromkeys(time_roles, 1.0),
    }
    if telling:
        features[f"first {telling[0].kind}"] = features[f"last {telling[-1].kind}"] = 0.5
    if len(telling) == 1 and written == [telling[0].text]:
        features[f"only {telling[0].kind}"] = 1.0  # `year` is not like `visits_per_year`
        features[f"only {telling[0].kind} {telling[0].meaning}"] = 1.0
    # When a thing was measured matters more than what it is.
    roles = time_roles or shifts or [word.kind for word in telling] or ["other"]
    return Name(
        features=features,
        roles={role: count / len(roles) for role, count in Counter(roles).items()},
        things=frozenset(w.meaning or w.text for w in words if w.kind not in (UNIT, *_SHIFTS)),
        time=time,
        shift=sum(_SHIFTS[kind] for kind in shifts) + _side(time),
    )


def _runs(text: str) -> list[str]:
    marked = f"<{text}>"
    return [marked[at : at + size] for size in _RUNS for at in range(len(marked) - size + 1)]


def _of_unit_length(features: list[str]) -> Features:
    counts = Counter(features)
    length = sum(count**2 for count in counts.values()) ** 0.5
    return {feature: count / length for feature, count in counts.items()}


def _mean(first: Features, second: Features) -> Features:
    return {key: (first.get(key, 0) + second.get(key, 0)) / 2 for key in first | second}


def _time_roles(time: Time | None, times: Sequence[Time | None]) -> list[str]:
    """The first of a header's times is often a baseline, and the last an outcome."""
    if time is None:
        return []
    found = []
    if _side(time):
        found.append("time after" if _side(time) > 0 else "time before")
    values = {each.value for each in times if each and each.clock == time.clock}
    if len(values) > 1:
        places = {min(values): "first", max(values): "last"}
        clock = "year" if time.clock == YEAR else "time"  # a trial's week 0 is no earlier year
        found.append(f"{clock} {places.get(time.value, 'between')}")
    return found


def _side(time: Time | None) -> int:
    """Whether a time lies before or after that of the same name without one, or 0 if unknown."""
    if time is None:
        return 0
    if time.value <= 0:
        return -1
    return 1 if time.clock == ELAPSED else 0
