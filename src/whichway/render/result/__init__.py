"""A person's result: its text and its pictures."""
