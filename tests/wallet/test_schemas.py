import json

import pytest

from upcard.errors import BadInput
from upcard_service import parsing
from upcard_service.errors import Refusal
from upcard_wallet.schemas import Transaction, TransactionSchema, read_transaction

PAYOUT = {"id": "a", "player_id": "p", "currency": "EUR", "kind": "payout", "amount": 5}
VALUES = [
    *(None, True, 0, -1, 1.0, 10**15, 10**15 + 1, 10**30, [], {}, "1"),
    *("", "..", "a/b", "a\n", "\0", "\ud800", "é" * 128, "é" * 129, "eur", "USD", " Payout"),
]


def outcome(read, *arguments):
    try:
        return read(*arguments)
    except Refusal as refusal:
        return refusal.detail


@pytest.mark.parametrize("name", [*TransactionSchema().fields, "unknown"])
def test_a_transaction_is_read_just_as_its_schema_would(name):
    def by_schema(body):
        return Transaction(**parsing.read_body(body, TransactionSchema))

    for value in VALUES:
        body = json.dumps({**PAYOUT, name: value}).encode()
        assert outcome(read_transaction, body) == outcome(by_schema, body), value


@pytest.mark.parametrize("change", [{"rake": 1}, {"amount": 0}])
def test_only_a_payout_may_have_rake_or_be_of_nothing(change):
    assert read_transaction(json.dumps(PAYOUT | change).encode())
    with pytest.raises(BadInput, match=f"^{next(iter(change))}: "):
        read_transaction(json.dumps(PAYOUT | change | {"kind": "stake"}).encode())
