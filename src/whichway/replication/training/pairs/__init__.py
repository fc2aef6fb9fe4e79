"""Learn the weights of `instant` from draws of the prior and from variants of real pairs."""
