"""The two training protocols of Dhir et al. (2024, appendix H.2), on GPflow."""
