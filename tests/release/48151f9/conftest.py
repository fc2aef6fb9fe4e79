"""What release 48151f9 added to the promises of the two before it.

Never edit these tests or their files to suit new code: a failure here is a user's program that
breaks. They pin names, shapes and meanings, and no score that a later version may improve.
"""

import sys
import tarfile
from importlib.metadata import entry_points
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """A user's folder, as the release left it."""
    folder = tmp_path_factory.mktemp("stored")
    with tarfile.open(Path(__file__).with_name("stored.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `whichway` in an empty folder, and returns its standard output."""
    (script,) = entry_points(group="console_scripts", name="whichway")
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        monkeypatch.setattr(sys, "argv", ["whichway", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            sys.exit(script.load()())
        out, err = capsys.readouterr()
        assert (ended.value.code or 0) == status, err
        return out

    return run
