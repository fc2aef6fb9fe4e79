"""An acyclic graph over a whole table, by a search over sums of terms."""
