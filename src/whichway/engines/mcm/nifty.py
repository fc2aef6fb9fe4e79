"""NIFTy starts JAX as it is imported, so we start JAX first, on one thread."""

from whichway.engines.runtime import jax_session

with jax_session():
    pass

import nifty8.re as jft  # noqa: E402

__all__ = ["jft"]
