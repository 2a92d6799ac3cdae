import pytest

from tests.support.cases import cases
from upcard import new_shoe
from upcard.stream import FairStream, commitment


@pytest.mark.parametrize("case", cases("shuffle"), ids=lambda case: case["server_seed"][:6])
def test_the_shuffle_matches_its_vectors(case):
    seed = bytes.fromhex(case["server_seed"])
    stream, shoe = FairStream(seed, case["client_seed"]), new_shoe(case["decks"])
    assert commitment(seed) == case["commitment"]
    assert [stream.deal(shoe) for _ in case["first_cards"]] == case["first_cards"]


def test_a_stream_resumes_from_any_word():
    whole = FairStream(b"s" * 32, "c")
    for _ in range(20):
        resumed = FairStream(b"s" * 32, "c", whole.words_used)
        assert resumed.below(1000) == whole.below(1000)


def test_words_that_would_bias_a_number_are_passed_over():
    bound = 2**31 + 1
    words = FairStream(b"s" * 32, "")
    expected = [word for word in (words.below(2**32) for _ in range(40)) if word < bound]
    stream = FairStream(b"s" * 32, "")
    assert [stream.below(bound) for _ in expected] == expected
    assert stream.words_used > len(expected)


def test_forced_cards_come_first_and_use_no_words():
    stream, shoe = FairStream(b"s" * 32, "", forced=["KD", "AS"]), new_shoe()
    assert [stream.deal(shoe), stream.deal(shoe)] == ["KD", "AS"]
    assert (stream.words_used, len(shoe)) == (0, 50)
