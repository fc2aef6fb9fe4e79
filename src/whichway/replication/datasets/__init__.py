"""Labelled benchmarks: their formats, downloads and simulators."""
