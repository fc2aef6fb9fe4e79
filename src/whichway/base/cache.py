"""Where the files that only save time are kept."""

import os
from pathlib import Path

import platformdirs


def cache_path(name: str) -> Path:
    return Path(os.environ.get("WHICHWAY_CACHE") or platformdirs.user_cache_dir("whichway")) / name
