import pytest

from whichway.methods.contract import Evidence


@pytest.mark.parametrize(
    ("score", "error", "verdict"),
    [(1e-9, 0, "x->y"), (-3, 2, "y->x"), (0, 0, "undecided"), (-2, 2.5, "undecided")],
)
def test_a_method_without_rules_goes_by_the_sign_and_the_error(score, error, verdict):
    evidence = Evidence(score, error).decided()
    assert (evidence.verdict, evidence.probability) == (verdict, None)
    assert bool(evidence.notes) == (verdict == "undecided")


def test_a_methods_own_verdict_stands():
    assert Evidence(5.0, verdict="independent").decided().verdict == "independent"
