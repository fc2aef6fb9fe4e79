"""`whichway describe`."""

import json
from argparse import Namespace
from collections.abc import Iterator

from whichway.analysis.describe.report import description_of
from whichway.analysis.options import from_flags, read_file


def describe(arguments: Namespace) -> Iterator[str]:
    found = description_of(from_flags(read_file(arguments), arguments))
    yield json.dumps(found.to_dict(), indent=2) if arguments.json else str(found)
