"""The local score of a graph: what a sum of curves in its parents tells about a column."""
