"""A person's table, as they saved it: bytes -> cells -> header and rows -> columns of numbers."""
