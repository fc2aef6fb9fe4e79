"""The moment-constrained causal model of Guardiani et al. (2022)."""
