"""The bound and its optimiser, on arrays of NumPy or JAX. Compiled code comes only from here."""
