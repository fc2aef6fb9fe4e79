"""`whichway direction`, `screen` and `methods`."""

import json
from argparse import Namespace
from collections.abc import Iterator
from textwrap import fill

from whichway.analysis.describe.choices import columns_named
from whichway.analysis.direction.judge import direction_of
from whichway.analysis.inputs import checked_method, checked_run
from whichway.analysis.options import from_flags, read_file
from whichway.analysis.outputs import TABLE_SUFFIXES, check_output, writing
from whichway.methods.registry import NAMES, get_method


def direction(arguments: Namespace) -> Iterator[str]:
    method, run = checked_method(arguments.method), checked_run(arguments.seed)
    table = read_file(arguments)
    described = from_flags(table, arguments)
    given = columns_named(described.table, arguments.given)
    taken = [*given, *described.choices.columns]
    used = [*described.table.choose(arguments.x, arguments.y, besides=taken), *given]
    unnamed = None in (arguments.x, arguments.y)
    result = direction_of(described, used, method, run, arguments.resamples, chosen=unnamed)
    if arguments.json:
        yield json.dumps(result.to_dict(), indent=2)
    else:
        yield result.text(verbose=arguments.verbose)
    if arguments.plot is not None:
        from whichway.base.user_figure import save

        with writing(arguments.plot):
            save(result.plot(), arguments.plot)


def screen(arguments: Namespace) -> Iterator[str]:
    from whichway.analysis.direction.screen import save_heat_map, screen_table

    method, run = checked_method(arguments.method), checked_run(arguments.seed)
    if arguments.out is not None:
        check_output(arguments.out, TABLE_SUFFIXES, arguments.file)
    chosen = {name: getattr(arguments, name) for name in ("target", "columns", "given")}
    described = from_flags(read_file(arguments), arguments)
    ranked = screen_table(described, method, run, **chosen)
    yield ranked.text(verbose=arguments.verbose)
    if arguments.out is not None:
        with writing(arguments.out):
            ranked.write(arguments.out)
    if arguments.plot is not None:
        save_heat_map(ranked.frame(), method, arguments.plot)


def methods(arguments: Namespace) -> Iterator[str]:
    width = max(map(len, NAMES)) + 2
    indent = " " * (width + 15)
    yield f"{'method':<{width}}{'status':<15}assumes"
    for method in map(get_method, NAMES):
        status = "installed" if method.installed else "not installed"
        start = f"{method.name:<{width}}{status:<15}"
        yield fill(method.assumes, 100, initial_indent=start, subsequent_indent=indent)
        if not method.installed:
            yield f"{indent}To install it, run in a clone of whichway: {method.install_command}"
