"""What the FNM and the MCM may be told."""

from dataclasses import dataclass

from whichway.base.errors import InputError, unknown_name

ROUTES = ("dense", "geovi", "nifty", "nifty-warm")
NIFTY_ROUTES = ("nifty", "nifty-warm")
_LEAST = {"bins": 12, "rounds": 1, "samples": 4}  # h has 6 modes along x, and each needs 2 bins


@dataclass(frozen=True)
class Settings:
    route: str = "dense"
    bins: int = 64  # along each axis
    rounds: int = 30  # of the search, which stops earlier when the fit has settled
    samples: int = 64  # fresh ones for the ELBO, rounded up to a multiple of 8

    def __post_init__(self) -> None:
        if self.route not in ROUTES:
            raise unknown_name("MCM route", self.route, ROUTES)
        for name, least in _LEAST.items():
            if (value := getattr(self, name)) < least:
                raise InputError(f"MCM setting {name!r} must be at least {least}, not {value}")
