"""`effect`: how much y changes with x, and how far to trust that."""
