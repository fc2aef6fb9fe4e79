"""A graph is read as its own tool would read it, or refused. Each format has a file."""
