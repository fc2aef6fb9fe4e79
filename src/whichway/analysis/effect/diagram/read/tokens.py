"""The words and marks of the DOT language, and of dagitty's dialect of it."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from whichway.base.errors import InputError

_LETTER = r"(?:[\w.]|[^\x00-\x7f\s])"
_TOKEN = re.compile(
    rf"""\s+ | //[^\n\r]* | \#[^\n\r]* | /\*.*?\*/
    | "(?P<quoted>(?:\\.|[^"\\])*)"
    | '(?P<single>[^'"\n]*)'  # R's DiagrammeR turns these into double quotes
    | (?P<mark>@->|<-@|--@|@-[@-]|<->|->|<-|--|[{{}}\[\]=,;:+])
    | (?P<word>-?{_LETTER}(?:{_LETTER}|-(?![->@]))*)
    | (?P<stray>.)""",
    re.VERBOSE | re.DOTALL,
)
_IN_QUOTES = {'\\"': '"', "\\\n": "", "\\\r\n": ""}  # any other backslash stays as it is


class Token(NamedTuple):
    kind: str  # word, quoted, html, mark, stray or end
    text: str
    start: int


def tokens_of(text: str) -> Iterator[Token]:
    position = 0
    previous = ""
    while position < len(text):
        found = _TOKEN.match(text, position)
        assert found
        start, position = found.span()
        kind = found.lastgroup
        if text[start] == "<" and (kind == "stray" or previous == "="):
            position = _end_of_html(text, start)
            yield Token("html", _shown_text(text[start + 1 : position - 1]), start)
        elif kind in ("quoted", "single"):
            yield Token("quoted", _unescaped(found[kind]), start)
        elif kind:
            yield Token(kind, found[kind], start)
        if kind:
            previous = found[0]
    yield Token("end", "", len(text))


def line_of(text: str, position: int) -> int:
    return len(re.findall(r"\r\n?|\n", text[:position])) + 1


def _unescaped(quoted: str) -> str:
    return re.sub(r"(?s)\\\r\n|\\.", lambda found: _IN_QUOTES.get(found[0], found[0]), quoted)


def _end_of_html(text: str, start: int) -> int:
    depth = 0
    for bracket in re.compile("[<>]").finditer(text, start):
        depth += 1 if bracket[0] == "<" else -1
        if not depth:
            return bracket.end()
    raise InputError(f"the '<' in line {line_of(text, start)} is never closed")


def _shown_text(markup: str) -> str:
    """Return the text of an HTML label, in which Z<SUB>1</SUB> is Z1."""
    spaced = re.sub(r"(?i)<(br|/td)\b[^>]*>", " ", markup)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", spaced)).split())
