import pytest

from whichway.base.atomic import atomic_path, write_text


def test_a_failed_write_leaves_the_old_file_and_no_scraps(tmp_path):
    target = tmp_path / "new" / "result.csv"
    write_text(target, "old")
    with pytest.raises(OSError, match="disk full"), atomic_path(target) as scratch:
        scratch.write_text("half")
        raise OSError("disk full")
    assert target.read_text() == "old"
    assert list(target.parent.iterdir()) == [target]


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode_and_is_never_more_open(tmp_path, mode):
    write_text(target := tmp_path / "result.csv", "old")
    target.chmod(mode)
    with atomic_path(target) as scratch:
        scratch.write_text("new")
        assert not scratch.stat().st_mode & 0o777 & ~mode
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", mode)
