"""A person's own table: read it, describe it, and answer a question about it."""
