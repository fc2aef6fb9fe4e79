"""Columns and pairs, and how a person's table becomes them."""
