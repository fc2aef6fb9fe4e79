"""What each column of a table is, and how its rows belong together."""
