import sys

import pytest

from whichway import InputError
from whichway.analysis.outputs import TABLE_SUFFIXES, check_output


@pytest.mark.parametrize("source", ["in.csv", "-"])
@pytest.mark.parametrize("out", ["in.csv", "new/../in.csv", "link.csv"])
def test_the_input_is_never_an_output(tmp_path, monkeypatch, out, source):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("a,b")
    (tmp_path / "link.csv").symlink_to("in.csv")
    with (tmp_path / "in.csv").open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        check_output("new/../other.csv", TABLE_SUFFIXES, source)
        with pytest.raises(InputError, match="it is the input file"):
            check_output(out, TABLE_SUFFIXES, source)
