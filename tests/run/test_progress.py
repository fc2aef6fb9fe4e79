import pytest

from whichway.run.progress import Bar


def test_a_bar_whose_start_was_interrupted_closes_quietly():
    class Interrupted(Bar):
        @classmethod
        def _get_free_pos(cls, instance=None):
            unfinished.append(instance)
            raise KeyboardInterrupt

    unfinished = []
    with pytest.raises(KeyboardInterrupt):
        Interrupted(total=3)
    unfinished[0].close()
    assert unfinished[0].disable
