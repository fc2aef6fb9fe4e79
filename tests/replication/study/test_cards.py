import pytest

from whichway.replication.study.cards import claimed_card, visible_cards, why_not_the_gpu

H100, RTX = ("H100", 9.0), ("GeForce RTX 4090", 8.9)


@pytest.mark.parametrize(
    ("setup", "words"),
    [
        ({"status": 9}, "finds none"),
        ({"CUDA_VISIBLE_DEVICES": ""}, "CUDA_VISIBLE_DEVICES"),
        ({"CUDA_VISIBLE_DEVICES": "-1,0"}, "CUDA_VISIBLE_DEVICES"),
        ({"JAX_PLATFORMS": "cpu"}, "JAX_PLATFORMS"),
        ({"plugins": []}, "`cuda` extra"),
        ({"driver": "470.82"}, "driver is version 470.82"),
    ],
)
def test_a_gpu_that_cannot_be_used_has_its_reason(install_cards, setup, words):
    install_cards()
    assert why_not_the_gpu() == ""
    install_cards(**setup)
    assert words in why_not_the_gpu()


@pytest.mark.parametrize(
    ("listed", "seen"),
    [
        ("0", ["GPU-0abc"]),
        ("0, 1", ["GPU-1abc", "GPU-0abc"]),
        ("GPU-1a", ["GPU-1abc"]),
        ("MIG-77", ["MIG-77"]),
        ("0,7,1", ["GPU-0abc"]),
    ],
)
def test_only_the_cards_that_a_job_was_given_are_seen(install_cards, listed, seen):
    install_cards(RTX, H100, CUDA_VISIBLE_DEVICES=listed)
    assert [card.uuid for card in visible_cards()] == seen


def test_claims_spread_over_the_cards_and_end_with_their_jobs(install_cards):
    install_cards(RTX, H100)
    with claimed_card() as first, claimed_card() as second:
        assert (first.name, second.name) == ("NVIDIA H100", "NVIDIA GeForce RTX 4090")
        with claimed_card() as third, claimed_card() as fourth:
            assert (third, fourth) == (first, second)
    with claimed_card() as later:
        assert later == first


def test_a_card_is_given_even_where_no_lock_can_be_kept(install_cards, tmp_path):
    (tmp_path / "file").touch()
    install_cards(WHICHWAY_CACHE=str(tmp_path / "file"))
    with claimed_card() as card:
        assert card.name == "NVIDIA H100"
