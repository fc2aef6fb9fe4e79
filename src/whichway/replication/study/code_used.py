"""Digests of the code that a rule or a study uses, so that an edit reruns only what it affects.

The code is found by following imports, so no list of files has to be kept. The sources are searched
as text, since parsing them would add a second to every start of the workflow.
"""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[2]
_IMPORT = re.compile(r"^ *from whichway\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_LAZY_IMPORT = re.compile(r'\blazy\(\s*"([\w.]+):')
_ONLY_FOR_TYPES = re.compile(r"^if TYPE_CHECKING:\n(?: .*\n|\n)*", re.MULTILINE)


def code_digest(*modules: str) -> str:
    """Return a digest of `files_used`. A module is named as in "analysis.graph.find"."""
    digests = [_file_digest(path) for path in sorted(files_used(modules))]
    return hashlib.sha256(b"".join(digests)).hexdigest()[:10]


def files_used(modules: Iterable[str]) -> set[Path]:
    """Return the modules' files, those of all that they import, and the data files they name."""
    found: set[Path] = set()
    waiting = set(modules)
    while waiting:
        module = waiting.pop()
        path = _source_file(module)
        if path is None:
            raise ModuleNotFoundError(f"whichway has no module {module}")
        if path not in found:
            found.update([path, *_data_files(path)])
            waiting.update(imported_by(path))
    return found


@cache
def imported_by(path: Path) -> frozenset[str]:
    """Return the modules of whichway that a file imports, at its top or later."""
    source = _ONLY_FOR_TYPES.sub("", _text(path))
    modules = set(_LAZY_IMPORT.findall(source))
    for module, names in _IMPORT.findall(source):
        modules.add(module)
        if (_PACKAGE / module.replace(".", "/")).is_dir():  # so the names may be modules too
            inside = [f"{module}.{name}" for name in re.findall(r"\w+", names)]
            modules.update(each for each in inside if _source_file(each))
    return frozenset(modules)


@cache
def _source_file(module: str) -> Path | None:
    stem = _PACKAGE / module.replace(".", "/")
    path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
    return path if path.exists() else None


@cache
def _data_files(path: Path) -> list[Path]:
    """Those beside a module whose names it holds, in quotes."""
    return [each for each in _other_files(path.parent) if f'"{each.name}"' in _text(path)]


@cache
def _other_files(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if path.suffix != ".py" and path.is_file()]


@cache
def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


@cache
def _file_digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()
