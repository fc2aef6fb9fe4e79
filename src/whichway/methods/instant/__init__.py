"""`instant`: the posterior of the direction under a prior over pairs as people record them."""
