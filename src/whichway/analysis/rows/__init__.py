"""Rows that belong together, in groups or in time. All three questions share this code."""
