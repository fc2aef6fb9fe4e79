"""Rebuilds the weights with which the names of columns direct the edges of a graph."""
