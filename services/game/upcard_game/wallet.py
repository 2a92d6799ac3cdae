"""The game's side of the wallet. Only a refusal that the wallet recorded is ever taken as final."""

from contextlib import suppress

from upcard.moves import JsonObject
from upcard_game.rounds import Round
from upcard_service.client import ServiceClient, path_of
from upcard_service.errors import Code, Refusal
from upcard_service.transport import Reply

# A request makes at most two calls that fail, and must be answered within five seconds.
TIMEOUT_SECONDS = 2.0
_RECORDED_REFUSALS = {Code.INSUFFICIENT_FUNDS.word, Code.ROLLED_BACK.word}


class StakeRefused(Exception):
    """The wallet took nothing under this id, and never will."""


class Wallet:
    def __init__(self, client: ServiceClient) -> None:
        self.client = client

    def stake(self, round: Round, amount: int) -> int:
        reply = self._send(round, round.stake_id(round.attempt), kind="stake", amount=amount)
        if reply.status in (402, 409) and reply.json().get("code") in _RECORDED_REFUSALS:
            raise StakeRefused
        return _balance(reply)

    def pay(self, round: Round) -> int:
        reply = self._send(
            round, round.payout_id, kind="payout", amount=round.payout, rake=round.rake
        )
        return _balance(reply)

    def roll_back(self, transaction_id: str) -> None:
        reply = self.client.send("POST", path_of("v1", "transactions", transaction_id, "rollback"))
        if reply.status != 200 or reply.json().get("id") != transaction_id:
            raise Refusal(Code.WALLET_UNAVAILABLE)

    def transact(self, transaction: JsonObject) -> int:
        return _balance(self.client.send("POST", "/v1/transactions", transaction))

    def balance(self, player_id: str, currency: str) -> int | None:
        with suppress(Refusal):
            path = path_of("v1", "players", player_id, "balances", currency)
            return _balance(self.client.send("GET", path))
        return None

    def _send(self, round: Round, transaction_id: str, **money: object) -> Reply:
        owner = {"player_id": round.player_id, "currency": round.currency, "round_id": round.id}
        return self.client.send(
            "POST", "/v1/transactions", {"id": transaction_id, **owner, **money}
        )


def _balance(reply: Reply) -> int:
    balance = reply.json().get("balance")
    if reply.status not in (200, 201) or not isinstance(balance, int):
        raise Refusal(Code.WALLET_UNAVAILABLE)
    return balance
