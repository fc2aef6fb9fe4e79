"""The words in a column's name, as far as the list in words.txt knows them."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

BLANK, NUMBERED, UNIT = "blank", "numbered", "unit"  # the kinds that words.txt explains
_UMLAUTS = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss"}
)
_TOKEN = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_LONGEST_NAME = 200  # characters; the rest of a pasted question adds time and no knowledge
_ENDINGS = ("s", "es", "ed", "d", "ing", "al", "ly", "er")
_SHORTEST_STEM = 4  # letters; fewer begin too many words
_SHORTEST_PART = 3  # letters of a word inside a longer token, unless words fill all of the token
_UNMISTAKABLE = 5  # letters of a word that is seldom inside another by chance
_LEAST_COVERED = 0.5  # of a token's letters: "storage" says nothing about age


class Word(NamedTuple):
    text: str
    kind: str = ""  # empty if the list does not know the word
    meaning: str = ""  # the first word of its line
    guessed: bool = False  # it was cut out of a longer token, or completed


def tokens_of(name: str) -> list[str]:
    """Return the runs of letters and of digits, in lower case: `BMIWeek8` has bmi, week and 8."""
    plain = unicodedata.normalize("NFKD", name[:_LONGEST_NAME].translate(_UMLAUTS))
    plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
    return [token.lower() for token in _TOKEN.findall(plain)]


@lru_cache(maxsize=4096)
def words_of(token: str) -> tuple[Word, ...]:
    """Return the words in a run of letters: `hhinc` has household and income."""
    known = _listed()
    if token in known:
        return (known[token],)
    for ending in _ENDINGS:
        stem = token.removesuffix(ending)
        if len(stem) >= _SHORTEST_STEM and stem in known:
            return (known[stem],)
    if token in _beginnings():
        return (Word(token), _beginnings()[token]._replace(guessed=True))
    return (Word(token), *(known[part]._replace(guessed=True) for part in _parts(token)))


def _parts(token: str) -> list[str]:
    """Return the listed words that cover most of a token, long ones before short ones."""
    filled = _best_cover(token, shortest=2)
    if "".join(filled) == token and len(filled) < len(token) / 2:
        return filled
    parts = _best_cover(token, shortest=_SHORTEST_PART)
    if len("".join(parts)) >= _LEAST_COVERED * len(token):
        return parts
    return [part for part in parts if len(part) >= _UNMISTAKABLE]


def _best_cover(token: str, shortest: int) -> list[str]:
    best: list[list[str]] = [[]]  # for each length of the token's beginning
    for end in range(1, len(token) + 1):
        covers = [best[end - 1]]
        for start in range(end - shortest + 1):
            word = _listed().get(token[start:end])
            if word and word.kind != BLANK:
                covers.append([*best[start], word.text])
        best.append(max(covers, key=lambda cover: sum(len(part) ** 2 for part in cover)))
    return best[-1]


@cache
def _listed() -> dict[str, Word]:
    """A word that stands in two lines takes the first."""
    found: dict[str, Word] = {}
    for line in files(__package__).joinpath("words.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            kind, texts = line.split(": ")
            meaning = texts.split()[0]
            for text in texts.split():
                found.setdefault(text, Word(text, kind, meaning))
    return found


@cache
def _beginnings() -> dict[str, Word]:
    """The word that each abbreviation such as `cholest` most likely begins: the shortest."""
    longest_first = sorted(_listed().values(), key=lambda word: -len(word.text))
    return {
        word.text[:length]: word
        for word in longest_first
        for length in range(_SHORTEST_STEM, len(word.text))
    }
