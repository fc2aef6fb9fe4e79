"""What the names of two columns say about which comes first, and the arrows that this gives."""
