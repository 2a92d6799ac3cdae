"""An operator's own wallet. `docs/joining-your-site.md` specifies the calls."""

import logging
import secrets
import time
from collections.abc import Callable
from typing import Annotated

import msgspec
from prometheus_client import Counter, Histogram

from upcard_game.wallets.interface import Accepted, Account, Refused, Transfer, Unknown
from upcard_game.wallets.signing import SignedClient
from upcard_service import deadline, logs
from upcard_service.errors import Code
from upcard_service.metrics import LATENCY_BUCKETS
from upcard_service.transport import Unanswered

REFUSALS = {
    "insufficient_funds": Code.INSUFFICIENT_FUNDS,
    "limit_reached": Code.LIMIT_REACHED,
    "player_blocked": Code.PLAYER_EXCLUDED,
    "session_expired": Code.UNAUTHENTICATED,
    "refused": Code.STAKE_REFUSED,
}
_OWN_DETAILS = {"session_expired": "Your session has expired. Sign in again."}
_MESSAGE_CHARACTERS = 300
_SECONDS = Histogram(
    "upcard_operator_wallet_seconds",
    "Time that the operator's wallet took to answer.",
    ["call"],
    buckets=(*LATENCY_BUCKETS, 10),
)
_CALLS = Counter(
    "upcard_operator_wallet_calls_total", "Calls to the operator's wallet.", ["call", "outcome"]
)
_log = logging.getLogger(__name__)


class _Body(msgspec.Struct, omit_defaults=True):
    player_id: str
    currency: str
    session: str | None
    transaction_id: str | None = None
    round_id: str | None = None
    game: str | None = None
    table: str | None = None
    amount: int | None = None
    rake: int | None = None
    round_closed: bool | None = None


class Answer(msgspec.Struct):
    status: str
    balance: Annotated[int, msgspec.Meta(ge=-(2**53), le=2**53)] | None = None
    message: str | None = None


class OperatorWallet:
    def __init__(self, client: SignedClient, session_text: Callable[[str], str | None]) -> None:
        """`session_text` gives the operator's own name for one of our sessions."""
        self.client = client
        self._session_text = session_text
        for call in ("balance", "debit", "credit", "rollback"):
            for outcome in ("ok", "refused", "unknown"):
                _CALLS.labels(call, outcome)

    def debit(self, transfer: Transfer) -> Accepted | Refused | Unknown:
        # Nobody is staked while they are away. Unsent, it is rolled back as a lost one is.
        if deadline.client_has_gone():
            return Unknown()
        return self._call("debit", self._body(transfer))

    def credit(self, transfer: Transfer) -> Accepted | Unknown:
        answer = self._call("credit", self._body(transfer, transfer.rake, True))
        return answer if isinstance(answer, Accepted) else Unknown()

    def roll_back(self, transfer: Transfer) -> Accepted | Unknown:
        answer = self._call("rollback", self._body(transfer, None, transfer.closes_round))
        return answer if isinstance(answer, Accepted) else Unknown()

    def balance(self, account: Account) -> int | None:
        answer = self._call("balance", _Body(*self._owner(account)))
        return answer.balance if isinstance(answer, Accepted) else None

    def _owner(self, account: Account) -> tuple[str, str, str | None]:
        session = self._session_text(account.session_id) if account.session_id else None
        return account.player_id, account.currency, session

    def _body(self, it: Transfer, rake: int | None = None, closed: bool | None = None) -> _Body:
        owner = self._owner(it.account)
        return _Body(*owner, it.id, it.round_id, it.game, it.table, it.amount, rake, closed)

    def _call(self, call: str, body: _Body) -> Accepted | Refused | Unknown:
        started = time.perf_counter()
        answer = self._exchange(call, body)
        _SECONDS.labels(call).observe(time.perf_counter() - started)
        if isinstance(answer, str):
            # The cause is in our own words, since the wallet's may quote the session.
            fields = {"call": call, "round_id": body.round_id, "cause": answer}
            logs.event(_log, logging.WARNING, "operator wallet's outcome unknown", **fields)
            _CALLS.labels(call, "unknown").inc()
            return Unknown()
        _CALLS.labels(call, "ok" if isinstance(answer, Accepted) else "refused").inc()
        return answer

    def _exchange(self, call: str, body: _Body) -> Accepted | Refused | str:
        """A text says why the outcome is unknown."""
        message_id = f"{call}:{body.transaction_id or secrets.token_hex(16)}"
        try:
            reply = self.client.post(f"/{call}", message_id, msgspec.json.encode(body))
            if reply.status != 200:
                return f"HTTP {reply.status}"
            answer = msgspec.json.decode(reply.data, type=Answer)
        except Unanswered as error:
            return "timed out" if error.hung else "no whole reply"
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return "a malformed body"
        if answer.status == "ok" and answer.balance is not None:
            return Accepted(answer.balance)
        if call != "debit" or answer.status not in REFUSALS:
            return "a status that this call cannot have, or no balance"
        detail = answer.message or _OWN_DETAILS.get(answer.status, "")
        if body.session:
            detail = detail.replace(body.session, "…")
        return Refused(REFUSALS[answer.status], detail[:_MESSAGE_CHARACTERS])
