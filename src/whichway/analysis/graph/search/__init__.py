"""The search for an acyclic graph, by sums of terms, and the directions of its edges."""
