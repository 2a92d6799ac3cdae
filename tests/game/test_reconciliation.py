"""Faults planted behind the services' backs, each of which must be named."""

import pytest

from tests.support.rig import EIGHTS, TWENTY_WINS
from upcard_game.admin import reconciliation, seeds

PAY_AGAIN = (
    "SELECT wallet.transact('service', 'x', '{player}', 'CHIP', '{kind}', 2000, 0, '{round}')"
)
PLANTED = {
    "missing_payout": "DELETE FROM wallet.transactions WHERE id = '{round}:payout'",
    "double_payout": PAY_AGAIN.replace("{kind}", "payout"),
    "extra_stake": PAY_AGAIN.replace("{kind}", "stake"),
    "missing_stake": "SELECT wallet.roll_back('service', '{round}:stake:1')",
    "altered_balance": "UPDATE wallet.accounts SET balance = balance + 1 WHERE kind = 'player'",
    "broken_chain": "UPDATE wallet.entries SET balance = balance + 1 WHERE id = 1",
    "unbalanced_transaction": "UPDATE wallet.transactions SET amount = 1 WHERE kind = 'deposit'",
    "missing_history": "DELETE FROM history.rounds WHERE id = '{round}'",
    "history_differs": "UPDATE history.rounds SET payout = 1 WHERE id = '{round}'",
    "unknown_round": "DELETE FROM game.rounds WHERE id = '{round}'",
    "wrong_account": "UPDATE game.rounds SET player_id = 'other' WHERE id = '{round}'",
}


@pytest.mark.parametrize("kind", PLANTED)
def test_a_planted_fault_is_named(rig, kind, monkeypatch):
    monkeypatch.setattr(reconciliation, "_PAGE_ROUNDS", 2)
    player = rig.player()
    round_id = [player.play_one(deck=TWENTY_WINS)["id"] for _ in range(5)][2]
    rig.deliver()
    assert rig.reconcile() == []
    rig.sql(PLANTED[kind].format(round=round_id, player=player.id))
    found = rig.reconcile()
    assert kind in {difference["kind"] for difference in found}
    assert {difference["round_id"] for difference in found} <= {round_id, None}
    assert rig.metric("upcard_reconciliation_differences") == len(found)


def test_a_round_that_moves_between_two_services_pages_is_no_difference(rig):
    player = rig.player()
    round = player.start(deck=EIGHTS).ok
    # The second call is for the wallet's page of rounds, after the game's has been read.
    rig.wallet.faults = [None, lambda: (player.quit(round).ok, player.play_one(), rig.deliver())]
    assert rig.reconcile() == []
    assert rig.wallet.faults == []


def test_a_service_that_is_down_fails_the_run_rather_than_passing_it(rig):
    rig.history.is_down = True
    with pytest.raises(AssertionError, match="history service did not answer"):
        rig.reconcile()


def test_after_a_restore_no_seed_from_the_backup_deals_a_new_round(rig):
    def commitments():
        tables = ("classic", "parlour-easy", "parlour-hard", "club", "strip")
        return {player.get(f"/v1/tables/{it}/commitment").ok["commitment"] for it in tables}

    player = rig.player()
    lasting = player.play_one("parlour-easy")
    earlier = player.play_one("parlour-hard")
    while (resumed := player.start("parlour-hard").ok)["status"] != "open":
        earlier = resumed
    rig.wallet.faults = ["lose reply"]
    player.start("club")
    known = commitments() | {player.get("/v1/rounds").ok["items"][0]["fairness"]["commitment"]}

    _, to_review = seeds.reseed(rig.database, "restored")
    assert [(it["table"], it["step"]) for it in to_review] == [("parlour-hard", 1), ("club", 0)]
    assert player.proof(lasting).ok
    if earlier["fairness"]["commitment"] == resumed["fairness"]["commitment"]:
        assert player.proof(earlier).refusal == (409, "seed_in_use")
    assert player.quit(resumed).ok["fairness"]["server_seed"]
    rig.recover()
    assert not commitments() & known
    assert rig.reconcile() == []
