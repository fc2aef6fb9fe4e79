"""The learnt odds of a direction, from the search, each column and the rest of the table."""
