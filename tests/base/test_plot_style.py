import matplotlib
import pytest
from matplotlib.figure import Figure

from whichway.base.plot_style import figure_style, save_figure


def drawn(title="Title"):
    with figure_style():
        figure = Figure(figsize=(1, 1))
        figure.text(0.5, 0.5, title)
    return figure


def test_the_callers_settings_neither_reach_a_figure_nor_change(tmp_path):
    save_figure(drawn(), tmp_path / "plain.png")
    with matplotlib.rc_context({"font.size": 30, "text.usetex": True}):
        before = dict(matplotlib.rcParams)
        save_figure(drawn(), tmp_path / "styled.png")
        assert dict(matplotlib.rcParams) == before
    assert (tmp_path / "plain.png").read_bytes() == (tmp_path / "styled.png").read_bytes()


def test_each_suffix_gives_its_format_without_a_date(tmp_path):
    starts = {"a.png": b"\x89PNG", "a.pdf": b"%PDF", "a.svg": b"<?xml"}
    save_figure(drawn(), *(tmp_path / name for name in starts))
    for name, start in starts.items():
        content = (tmp_path / name).read_bytes()
        assert content.startswith(start)
        assert b"CreationDate" not in content
        assert b"dc:date" not in content


def test_a_failed_save_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.pdf"
    path.write_bytes(b"old")
    with pytest.raises(ValueError, match="frac"):
        save_figure(drawn(r"$\frac$"), path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
