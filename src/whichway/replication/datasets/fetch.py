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
    url: str  # each file's name, which may start with folders, is added to it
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
        if {"", ".", ".."} & set(name.split("/")):
            raise InputError(f"{path}, line {number}: expected a digest and a file's name")
        digests[name] = digest
    if len({saved_name(name) for name in digests}) < len(digests):
        raise InputError(f"{path} lists two files that would be saved under one name")
    return digests


def saved_name(name: str) -> str:
    """A source's files are kept in one folder, and some file systems refuse a colon."""
    return Path(name).name.replace(":", "_")


def matches(path: Path, digest: str) -> bool:
    return path.is_file() and has_digest(path.read_bytes(), digest)


def has_digest(content: bytes, digest: str) -> bool:
    if digest.startswith("git:"):
        return digest[4:] == hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
    return digest == hashlib.sha256(content).hexdigest()


def fetch(source: Source, into: Path, *, mirror: Path | None, download: bool) -> str:
    """Fill `into` with the files of `source`, or say why not. A wrong file is never kept."""
    missing, wrong = [], []
    for name, digest in source.digests.items():
        kept = into / saved_name(name)
        if matches(kept, digest):
            continue
        kept.unlink(missing_ok=True)
        copies = _copies(name, [mirror / source.folder] if mirror else [])
        if sound := [copy for copy in copies if matches(copy, digest)]:
            with atomic_path(kept) as scratch:
                shutil.copyfile(sound[0], scratch)
            continue
        missing.append(name)
        if copies:
            wrong.append(name)
    if not missing:
        return ""
    why = _download(source, missing, into) if download else "downloads are switched off"
    corrupt = f"the mirror's {_some(wrong)} did not match the digest, and " if wrong else ""
    return why and explain(source, corrupt + why, _lacking(missing, into))


def offline_absence(source: Source, folders: list[Path]) -> str:
    """Why `source` cannot be had from these folders alone, or nothing if it can."""
    missing = [
        name
        for name, digest in source.digests.items()
        if not any(matches(copy, digest) for copy in _copies(name, folders))
    ]
    corrupt = any(_copies(name, folders) for name in missing)
    why = "the copy at hand does not match its digest" if corrupt else "it is in no mirror"
    return explain(source, f"{why}, and downloads are switched off", missing) if missing else ""


def explain(source: Source, why: str, missing: list[str]) -> str:
    """Why a source is lacking and what to do. It goes under tables, so it names no local path."""
    return (
        f"{why}. To supply it, put {_some(missing)} from {source.url} in the folder "
        f"{source.folder} of a mirror, set WHICHWAY_DATA_MIRROR and run again."
    )


def _copies(name: str, folders: list[Path]) -> list[Path]:
    """A mirror may hold a file under its original name, or as an earlier run saved it."""
    paths = [folder / each for folder in folders for each in (Path(name).name, saved_name(name))]
    return [path for path in paths if path.exists()]


def _download(source: Source, names: list[str], into: Path) -> str:
    """Returns why a file could not be had at any address, or nothing."""
    from whichway.replication.datasets.download import DownloadError, download

    def is_right(name: str, path: Path) -> bool:
        return matches(path, source.digests[name])

    reasons = []
    for url in filter(None, (source.url, source.second_url)):
        paths = {name: into / saved_name(name) for name in _lacking(names, into)}
        try:
            download(url, paths, is_right, label=into.name, few=len(names) <= _FEW_FILES)
        except DownloadError as error:
            reasons.append(str(error))
        else:
            return ""
    return ", and at its second address ".join(dict.fromkeys(reasons))


def _lacking(names: list[str], folder: Path) -> list[str]:
    return [name for name in names if not (folder / saved_name(name)).exists()]


def _some(names: list[str]) -> str:
    if len(names) <= _FEW_FILES:
        return " and ".join(names)
    return f"{names[0]} and {len(names) - 1} other files"
