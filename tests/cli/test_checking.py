import pytest

from upcard_cli.checking import summary


@pytest.mark.parametrize(
    ("differences", "stopped_early", "rounds", "expected"),
    [
        (0, False, 1, "No differences in 1 round"),
        (1, False, 2000, "1 difference in 2,000 rounds"),
        (1000, True, 5000, "Over 1,000 differences in 5,000 rounds"),
    ],
)
def test_a_reconciliation_is_summed_up_in_a_line(differences, stopped_early, rounds, expected):
    run = {
        "differences": [{}] * differences,
        "stopped_early": stopped_early,
        "rounds_checked": rounds,
        "rounds_in_progress": 1,
    }
    assert summary(run) == f"{expected} (1 still in progress)."
