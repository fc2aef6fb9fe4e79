"""Arrays in, a fit out. An engine knows no method and no file."""
