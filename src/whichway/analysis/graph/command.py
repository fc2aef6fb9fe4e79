"""`whichway graph`."""

import json
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from whichway.analysis.describe.choices import columns_named
from whichway.analysis.graph.find import graph_of
from whichway.analysis.graph.graph_sample import node_naming
from whichway.analysis.graph.result import Graph
from whichway.analysis.graph.show.around import around
from whichway.analysis.graph.show.formats import as_csv, as_dot, as_gml
from whichway.analysis.graph.stated import state
from whichway.analysis.options import from_flags, read_file
from whichway.analysis.outputs import check_output, writing
from whichway.analysis.read.table import Table
from whichway.base.atomic import write_text
from whichway.base.errors import InputError

SUFFIXES = (".csv", ".json", ".dot", ".gml")


def graph(arguments: Namespace) -> Iterator[str]:
    if arguments.out is not None:
        check_output(arguments.out, SUFFIXES, arguments.file)
    found, shown = _found(read_file(arguments), arguments)
    yield _as_json(shown) if arguments.json else shown.text(verbose=arguments.verbose)
    if arguments.out is not None:
        with writing(arguments.out):
            write_text(arguments.out, _formatted(found, Path(arguments.out).suffix.lower()))
    if arguments.plot is not None:
        from whichway.base.user_figure import save

        with writing(arguments.plot):
            save(shown.plot(), arguments.plot)


def _found(table: Table, arguments: Namespace) -> tuple[Graph, Graph]:
    """Return the whole graph, and the part of it that is to be shown."""
    described = from_flags(table, arguments).including(arguments.columns or ())
    table = described.table
    kept = columns_named(table, arguments.columns)

    def name(word: str) -> str:
        if (column := table.find(word)) not in (kept or table.columns):
            raise InputError(f"column {column.name!r} is not among the --columns")
        return column.name

    known = {"tiers": arguments.tier, "forbid": arguments.forbid, "require": arguments.require}
    naming = node_naming(described, name)
    centre = None if arguments.around is None else naming(arguments.around)
    found = graph_of(
        described,
        state(table, **known, naming=naming),
        resamples=arguments.resamples,
        seed=arguments.seed,
        columns=kept,
        names=not arguments.no_names,
    )
    return found, found if centre is None else around(found, centre)


def _formatted(found: Graph, suffix: str) -> str:
    if suffix == ".csv":
        return as_csv(found.edges, found.to_networkx().graph)
    if suffix == ".json":
        return _as_json(found) + "\n"
    return (as_dot if suffix == ".dot" else as_gml)(found.to_networkx())


def _as_json(found: Graph) -> str:
    return json.dumps(found.to_dict(), indent=2)
