"""A graph for a person: as text, as files for other tools, and as a picture."""
