"""Metrics, their intervals, and the published figures."""
