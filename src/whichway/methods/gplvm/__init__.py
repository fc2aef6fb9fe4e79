"""The Gaussian-process latent variable model of Dhir et al. (2024).

Start with core/bound.py: the bound on one term's log evidence. The rest of core/ climbs it.
search.py chooses the starts and the grids, and engine.py runs those searches. protocols/ has the
same model in GPflow, trained as the paper does.
"""
