"""A direction or a screen for a person: as text, and as a picture."""
