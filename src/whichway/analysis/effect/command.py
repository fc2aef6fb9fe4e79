"""`whichway effect`."""

import json
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from whichway.analysis.effect.pipeline import effect_of
from whichway.analysis.effect.question import checked_question
from whichway.analysis.options import from_flags, read_file
from whichway.analysis.outputs import writing
from whichway.analysis.read.options import NONE
from whichway.analysis.read.table import Table
from whichway.base.errors import InputError

_AS_THEY_ARE = ("given", "graph", "at", "among", "by", "instrument", "until", "seed")


def effect(arguments: Namespace) -> Iterator[str]:
    described = from_flags(read_file(arguments), arguments)
    table = described.table
    question = checked_question(
        table,
        table.find(arguments.x).name,
        table.find(arguments.y).name,
        weights=False if arguments.weights == NONE else arguments.weights,
        counts=False if arguments.counts == NONE else arguments.counts,
        event=_event(arguments.event, table),
        **{name: getattr(arguments, name) for name in _AS_THEY_ARE},
    )
    sized = effect_of(described, question)
    if arguments.json:
        yield json.dumps(sized.to_dict(), indent=2)
    else:
        yield sized.text(verbose=arguments.verbose)
    if arguments.plot is not None:
        from whichway.base.user_figure import save

        with writing(arguments.plot):
            save(sized.plot(), arguments.plot)


def _event(word: str | None, table: Table) -> Any:
    """Return a column's name, or a name and a value. A name may itself hold an equals sign."""
    if word == NONE:
        return False
    if word is None or "=" not in word:
        return word
    with suppress(InputError):
        return table.find(word).name
    return tuple(word.rsplit("=", 1))
