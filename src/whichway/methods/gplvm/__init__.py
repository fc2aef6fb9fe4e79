"""The Gaussian-process latent variable model of Dhir et al. (2024)."""
