"""`whichway.graph` and `whichway graph`: the direct causes in a whole table."""

from whichway.api.graph.find import graph

__all__ = ["graph"]
