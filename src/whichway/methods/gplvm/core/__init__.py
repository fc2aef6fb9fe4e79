"""What is compiled: the bound, and the optimiser that maximises it."""
