"""Whole tables whose graph is known, or known in part."""
