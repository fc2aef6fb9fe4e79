"""The tables of a study, each built from its scores."""
