import pytest

from tests.core.conformance.example import BACCARAT_FOLDER, Baccarat
from upcard import StrategySpec, Turn
from upcard.stream import SeededStream

GAME = Baccarat()
RULES = GAME.rules_type()
BETS = {"player": 1000, "banker": 119, "tie": 100}


@pytest.mark.parametrize(
    ("spot", "percent"), [("player", 98.764919), ("banker", 98.942094), ("tie", 85.640371)]
)
def test_each_bet_has_its_published_return(spot, percent):
    exact = GAME.exact_spot(RULES, StrategySpec(GAME.best_strategy), spot)
    assert 100 * exact.rtp == pytest.approx(percent, abs=1e-6)


@pytest.mark.parametrize(
    ("deck", "player", "banker", "paid"),
    [
        ("9S 2H KS 3H", "9S KS", "2H 3H", [2000, 0, 0]),
        ("6S 2H KS 3H 2D", "6S KS", "2H 3H 2D", [0, 232, 0]),
        ("2S 3H 3S KH 8D", "2S 3S 8D", "3H KH", [1000, 119, 900]),
        ("2S 6H 3S KH 7D 5C", "2S 3S 7D", "6H KH 5C", [2000, 0, 0]),
    ],
)
def test_the_deal_settles_every_bet(deck, player, banker, paid):
    step = GAME.start_bets(RULES, BETS, None, Turn(0, SeededStream(0, deck.split())))
    assert (step.state.player, step.state.banker) == (player.split(), banker.split())
    assert [share.payout for share in step.result.by_spot.values()] == paid


def test_it_takes_under_150_lines():
    sources = (BACCARAT_FOLDER / "upcard_baccarat").glob("*.py")
    assert sum(len(source.read_text().splitlines()) for source in sources) < 150
