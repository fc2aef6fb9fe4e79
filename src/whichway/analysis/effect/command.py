"""`whichway effect`."""

import json
from argparse import Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING

from whichway.analysis.effect.size import effect_of
from whichway.analysis.options import from_flags, read_file
from whichway.analysis.outputs import writing

if TYPE_CHECKING:
    pass


def effect(arguments: Namespace) -> Iterator[str]:
    described = from_flags(read_file(arguments), arguments)
    table = described.table
    x, y = table.find(arguments.x), table.find(arguments.y)
    asked = {name: getattr(arguments, name) for name in ("given", "graph", "at", "seed")}
    sized = effect_of(described, x, y, **asked)
    yield json.dumps(sized.to_dict(), indent=2) if arguments.json else str(sized)
    if arguments.plot is not None:
        from whichway.base.user_figure import save

        with writing(arguments.plot):
            save(sized.plot(), arguments.plot)
