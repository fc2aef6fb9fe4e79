"""The instruments of one acyclic graph, with the covariates that make each of them one.

Given its covariates, an instrument is related to x, and to y only through x. If a graph has any
instrument, it has one for which the covariates nearest to y will do, so only those are tried.
"""

from collections.abc import Sequence

import networkx as nx

from whichway.analysis.effect.diagram.back_door import Paths


def instruments_in(
    graph: nx.DiGraph, x: str, y: str, given: Sequence[str] = ()
) -> dict[str, dict[str, str]]:
    """Return each instrument's covariates with their reasons, the plainest instrument first."""
    paths = Paths(graph, x, y)
    if paths.selected & paths.forbidden or set(given) & (paths.effects | paths.latent):
        return {}
    allowed = paths.measured - paths.effects - nx.descendants(graph, y)
    held = set(given) & paths.measured
    found = {}
    for name in allowed - held:
        covariates = paths.separator(name, held, allowed - {name})
        if covariates is None:
            continue
        if not nx.is_d_separator(paths.not_causal, name, x, covariates | paths.selected):
            needed = [each for each in graph if each in covariates - held]
            found[name] = dict.fromkeys(given, "was given")
            found[name] |= dict.fromkeys(needed, f"blocks another path from {name} to {y}")

    def plainness(name: str) -> tuple[bool, int, str]:
        # A direct cause of x is stronger than one that acts through it.
        return not graph.has_edge(name, x), len(found[name]), name

    return {name: found[name] for name in sorted(found, key=plainness)}
