import os
from contextlib import suppress
from pathlib import Path

import pytest

from whichway.cache import cache_path

os.environ["WHICHWAY_OFFLINE"] = "1"
os.environ["MPLBACKEND"] = "agg"
# Taken out of the environment, so that only the tests which ask for it see real data.
MIRROR = os.environ.pop("WHICHWAY_DATA_MIRROR", None) or os.environ.get("WHICHWAY_TEST_MIRROR")
if MIRROR:
    os.environ["WHICHWAY_TEST_MIRROR"] = MIRROR = str(Path(MIRROR).resolve())  # for xdist workers


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Compiled code is shared with the user's cache, but no result of an earlier run is read."""
    folder = tmp_path_factory.mktemp("cache")
    for name in ("traced", "compiled"):
        with suppress(OSError):
            cache_path(name).mkdir(parents=True, exist_ok=True)
            (folder / name).symlink_to(cache_path(name).resolve())
    os.environ["WHICHWAY_CACHE"] = str(folder)


@pytest.fixture(scope="session")
def mirror():
    if not MIRROR:
        pytest.skip("needs public data: set WHICHWAY_DATA_MIRROR")
    return Path(MIRROR)
