"""Rebuild the weights that direct the edges of a graph."""
