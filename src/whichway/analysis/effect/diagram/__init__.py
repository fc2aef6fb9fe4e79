"""A causal diagram from the user, and what it says to adjust for."""
