"""NIFTy starts JAX as it is imported, so we start JAX first, on one thread."""

from whichway.methods.runtime.jax_session import jax_session

with jax_session():
    pass

import nifty8.re as jft  # noqa: E402

__all__ = ["jft"]
