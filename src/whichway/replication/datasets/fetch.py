"""Get a benchmark's original files from a mirror folder or their pinned address, and check them."""

import hashlib
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from whichway.base.atomic import atomic_path
from whichway.base.errors import InputError

_FEW_FILES = 2  # up to this many, each is named in messages and has a progress bar of its own


@dataclass(frozen=True)
class Source:
    folder: str  # its name in a mirror
    url: str  # each file's name is added to it
    digests: Mapping[str, str]  # file name -> SHA-256, or "git:" and a git blob id
    second_url: str = ""  # has the same files, in case the first fails


def read_digests(path: Path) -> dict[str, str]:
    """A list of files as `sha256sum` prints it."""
    if not path.is_file():
        raise InputError(f"the list of digests {path} is missing")
    digests = {}
    for number, line in enumerate(path.read_text(encoding="utf-8").strip().splitlines(), 1):
        digest, _, name = line.partition(" ")
        name = name.strip().removeprefix("*")
        if not name or Path(name).name != name:
            raise InputError(f"{path}, line {number}: expected a digest and a plain file name")
        digests[name] = digest
    return digests


def matches(path: Path, digest: str) -> bool:
    if not path.is_file():
        return False
    content = path.read_bytes()
    if digest.startswith("git:"):
        return digest[4:] == hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
    return digest == hashlib.sha256(content).hexdigest()


def fetch(source: Source, into: Path, *, mirror: Path | None, download: bool) -> str:
    """Fill `into` with the files of `source`, or say why not. A wrong file is never kept."""
    missing, wrong = [], []
    for name, digest in source.digests.items():
        if matches(into / name, digest):
            continue
        (into / name).unlink(missing_ok=True)
        copy = mirror / source.folder / name if mirror else None
        if copy and matches(copy, digest):
            with atomic_path(into / name) as scratch:
                shutil.copyfile(copy, scratch)
        else:
            missing.append(name)
            wrong += [name] if copy and copy.exists() else []
    if not missing:
        return ""
    why = _download(source, missing, into) if download else "downloads are switched off"
    corrupt = f"the mirror's {_some(wrong)} did not match the digest, and " if wrong else ""
    return why and explain(source, corrupt + why, _lacking(missing, into))


def offline_absence(source: Source, folders: list[Path]) -> str:
    """Why `source` cannot be had from these folders alone, or nothing if it can."""
    files = source.digests.items()
    missing = [name for name, sha in files if not any(matches(at / name, sha) for at in folders)]
    corrupt = any((folder / name).exists() for folder in folders for name in missing)
    why = "the copy at hand does not match its digest" if corrupt else "it is in no mirror"
    return explain(source, f"{why}, and downloads are switched off", missing) if missing else ""


def explain(source: Source, why: str, missing: list[str]) -> str:
    """Why a source is lacking and what to do. It goes under tables, so it names no local path."""
    return (
        f"{why}. To supply it, put {_some(missing)} from {source.url} in the folder "
        f"{source.folder} of a mirror, set WHICHWAY_DATA_MIRROR and run again."
    )


def _download(source: Source, names: list[str], into: Path) -> str:
    """Returns why a file could not be had at any address, or nothing."""
    from whichway.replication.datasets.download import DownloadError, download

    def is_right(name: str, path: Path) -> bool:
        return matches(path, source.digests[name])

    reasons = []
    for url in filter(None, (source.url, source.second_url)):
        try:
            download(url, _lacking(names, into), into, is_right, few=len(names) <= _FEW_FILES)
        except DownloadError as error:
            reasons.append(str(error))
        else:
            return ""
    return ", and at its second address ".join(dict.fromkeys(reasons))


def _lacking(names: list[str], folder: Path) -> list[str]:
    return [name for name in names if not (folder / name).exists()]


def _some(names: list[str]) -> str:
    if len(names) <= _FEW_FILES:
        return " and ".join(names)
    return f"{names[0]} and {len(names) - 1} other files"
