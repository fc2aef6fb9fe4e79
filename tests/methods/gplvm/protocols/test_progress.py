import logging

from whichway.methods.gplvm.protocols.progress import Progress


def messages(caplog, seconds_a_step, steps_of_restarts, most_steps):
    now = [0.0]
    progress = Progress("fits", len(steps_of_restarts), most_steps, clock=lambda: now[0])
    with caplog.at_level(logging.INFO, logger="whichway"):
        for steps in steps_of_restarts:
            for _ in range(steps):
                progress.tick()
                now[0] += seconds_a_step
            progress.end_restart()
    return caplog.messages


def test_a_quick_fit_is_silent(caplog):
    assert messages(caplog, 0.01, [100, 100], 100) == []


def test_the_estimate_learns_from_finished_restarts(caplog):
    assert messages(caplog, 2, [20, 20, 20], 100_000) == [
        "fits: restart 1 of 3, step 5; up to 7 days left",
        "fits: restart 2 of 3, step 15; about 50 seconds left",
    ]


def test_a_restart_longer_than_usual_never_gives_a_negative_time(caplog):
    assert messages(caplog, 2, [1, 10], 100)[0].endswith("about 0 seconds left")
