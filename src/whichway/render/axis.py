"""The address under which release 0.1.0 pickled the axes of a `Result`."""

from whichway.render.result.axis import Axis

__all__ = ["Axis"]
