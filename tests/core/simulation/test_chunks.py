from hypothesis import given
from hypothesis import strategies as st

from upcard.simulation.chunks import Chunking


@given(st.integers(1, 20_000), st.integers(1, 5_000))
def test_chunks_hold_every_round_once_and_none_is_empty_or_too_long(rounds, chunk_rounds):
    sizes = list(Chunking(rounds, chunk_rounds))
    assert sum(sizes) == rounds
    assert 1 <= min(sizes) <= max(sizes) <= chunk_rounds


def test_the_cut_never_changes_since_published_seeds_depend_on_it():
    ramp = [4, 4, 4, 4, 8, 8, 16, 16, 32, 32, 64, 64, 128, 128, 256, 256, 512, 512]
    assert list(Chunking(5_000, 1_024)) == [*ramp, 1_024, 1_024, 904]
