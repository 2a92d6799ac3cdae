"""Starts a round, once for each idempotency key."""

import hashlib
from collections import Counter

import msgspec

from upcard.cards import Card, new_shoe
from upcard.moves import JsonObject, Move
from upcard.referee import START, Position
from upcard.stream import commitment
from upcard.tables import PLAY_CURRENCY, Table
from upcard_game import protection, seating
from upcard_game.host import Host
from upcard_game.retrying import until_first
from upcard_game.rounds import Round, Seat, new_id
from upcard_game.settlement import Progress
from upcard_game.store import Approach, Overtaken
from upcard_service.auth import Caller
from upcard_service.errors import Code, Refusal


def start(host: Host, player: Caller, idempotency_key: str, request: JsonObject) -> Progress:
    key = _digest([player.name, player.currency, idempotency_key]).hex()
    # Fields that were left out are left out here too, so that adding one changes no digest.
    request_hash = _digest({name: value for name, value in request.items() if value is not None})

    def attempt() -> Progress:
        approach = host.store.approach(player, request["table"], key)
        if approach.keyed_round_id is not None:
            return _repeat(host, approach.keyed_round_id, request_hash)
        table = host.lobby.table(request["table"])
        _check_request(host, player, table, approach, request)
        _clear_seat(host, approach)
        seat = seating.take_seat(host, player, table, approach.seat, request["deck"] is not None)
        if request["commitment"] not in (None, commitment(seat.server_seed)):
            raise Refusal(Code.STALE_COMMITMENT)
        round = _new_round(host, player, table, seat, request, key, request_hash)
        prepared = host.settlement.prepare(round, Move(START))
        guard = protection.guard(round, round.stake, prepared.at)
        round = round.intending(prepared.intent, prepared.at)
        host.store.insert(round, seat, guard if approach.is_restricted else None)
        return host.settlement.stake_and_commit(round, prepared)

    return until_first(attempt)


def _digest(value: object) -> bytes:
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).digest()[:20]


def _repeat(host: Host, round_id: str, request_hash: bytes) -> Progress:
    round = host.store.find(round_id)
    if round is not None and round.step == 0:
        # Not accepted yet, so the key is not used up until this is resolved.
        round = host.settlement.catch_up(round)
    if round is None or round.step == 0:
        raise Overtaken
    if round.request_hash != request_hash:
        raise Refusal(Code.IDEMPOTENCY_CONFLICT)
    return host.settlement.try_to_pay(Progress(round, host.store.step(round.id, 1)))


def _check_request(
    host: Host, player: Caller, table: Table, approach: Approach, request: JsonObject
) -> None:
    if request["deck"] is not None:
        _check_forced_deck(host, player, table, request["deck"])
    if approach.is_closed:
        raise Refusal(Code.TABLE_CLOSED, "The operator has closed this table to new rounds.")
    if reason := host.lobby.why_shut(table, player.currency):
        raise Refusal(Code.TABLE_CLOSED, reason)
    limits = table.stakes[player.currency]
    if not limits.min <= request["stake"] <= limits.max:
        detail = f"stake: this table takes {limits.min} to {limits.max} minor units."
        raise Refusal(Code.STAKE_OUT_OF_RANGE, detail)


def _check_forced_deck(host: Host, player: Caller, table: Table, deck: list[Card]) -> None:
    if not host.dev or player.currency != PLAY_CURRENCY:
        detail = "deck: deals can be forced only under `upcard up --dev`, in play currency."
        raise Refusal(Code.INVALID_REQUEST, detail)
    with host.games.calling(table.game.id) as game:
        shoe = new_shoe(game.decks(table.typed_rules))
    if surplus := Counter(deck) - Counter(shoe):
        detail = f"deck: this table's shoe has fewer of {', '.join(surplus)}."
        raise Refusal(Code.INVALID_REQUEST, detail)


def _clear_seat(host: Host, approach: Approach) -> None:
    """A round that only waits on the wallet, or has timed out, need not stand in the way."""
    if approach.open_round_id is not None:
        round = host.store.find(approach.open_round_id)
        round = round and host.settlement.catch_up(round)
        if round is None or round.is_finished:
            raise Overtaken
    seating.refuse_if_playing(approach)


def _new_round(
    host: Host,
    player: Caller,
    table: Table,
    seat: Seat,
    request: JsonObject,
    key: str,
    request_hash: bytes,
) -> Round:
    now, deck = host.clock(), seat.deck
    with host.games.calling(table.game.id) as game:
        max_staked = int(game.max_staked(table.typed_rules, request["stake"]))
    return Round(
        id=new_id(now),
        player_id=player.name,
        currency=player.currency,
        table_id=table.id,
        request_hash=request_hash,
        request_key=key,
        game=game.id,
        game_version=game.version,
        rules=table.rules,
        rules_hash=table.rules_hash,
        timeout_seconds=table.timeout_seconds,
        stake=request["stake"],
        max_staked=max_staked,
        server_seed=seat.server_seed,
        client_seed=deck.client_seed if deck else request["client_seed"] or "",
        earlier_rounds=deck.rounds_dealt if deck else 0,
        forced_deck=request["deck"],
        ends_seed=request["deck"] is not None,
        position=Position(
            state=deck.carry if deck else None,
            state_version=game.state_version,
            words_used=deck.words_used if deck else 0,
            forced=request["deck"] or [],
            staked=0,
        ),
        created_at=now,
        moved_at=now,
    )
