"""`direction` and `screen`: which of two columns causes the other."""
