"""Who a player is: demo accounts, tokens, and where they left off."""

import secrets
from ipaddress import ip_network

from flask import request

from upcard.moves import JsonObject
from upcard.tables import PLAY_CURRENCY
from upcard_game import schemas
from upcard_game.host import Host
from upcard_game.store import SQL
from upcard_service.auth import Caller, Role
from upcard_service.errors import Code, Refusal
from upcard_service.routing import ANYONE, Call, Routes

routes = Routes[Host]()

DEMO_BALANCE = 100_000


@routes.post(
    "/v1/demo/players",
    who=ANYONE,
    reply=schemas.DemoPlayerSchema,
    status=201,
    errors=(Code.FORBIDDEN, Code.RATE_LIMITED, Code.WALLET_UNAVAILABLE),
)
def create_demo_player(host: Host, call: Call) -> JsonObject:
    """Makes a player with 1,000 play chips, where demo mode is on."""
    if not host.demo:
        raise Refusal(Code.FORBIDDEN, "Demo mode is off.")
    signups = host.database.sole(SQL["count_signup"], {"address": _network(request.remote_addr)})
    if signups["count"] > host.demo_players_per_minute:
        detail = f"An address may make {host.demo_players_per_minute} demo players a minute."
        raise Refusal(Code.RATE_LIMITED, detail, retry_after_seconds=signups["seconds_left"])
    player = Caller(Role.PLAYER, f"demo-{secrets.token_hex(8)}", PLAY_CURRENCY, demo=True)
    return {
        **host.tokens.issue(player),
        "player_id": player.name,
        "currency": player.currency,
        "balance": _give_chips(host, player, "grant"),
    }


@routes.post(
    "/v1/demo/reset",
    who=Role.PLAYER,
    reply=schemas.BalanceSchema,
    errors=(Code.ROUND_IN_PROGRESS, Code.WALLET_UNAVAILABLE),
)
def reset_demo_player(host: Host, call: Call) -> JsonObject:
    """Restores a demo balance to 1,000 chips, between rounds."""
    player = call.caller
    if not (host.demo and player.demo):
        raise Refusal(Code.FORBIDDEN, "Only a demo player can reset, and only in demo mode.")
    round_id = next(
        (seat["round_id"] for seat in host.store.seats(player) if seat["round_id"]), None
    )
    owner = {"player_id": player.name, "currency": player.currency}
    if round_id is not None:
        raise Refusal(
            Code.ROUND_IN_PROGRESS, "Finish or quit every round first.", round_id=round_id
        )
    if host.database.one(SQL["unpaid_round"], owner):
        raise Refusal(Code.WALLET_UNAVAILABLE, "A payout is on its way. Send this again.")
    return {"balance": _give_chips(host, player, "reset")}


@routes.post("/v1/tokens/refresh", who=Role.PLAYER, reply=schemas.TokenSchema)
def refresh_token(host: Host, call: Call) -> JsonObject:
    """Gives a new token for one that has not yet expired."""
    return host.tokens.issue(call.caller)


@routes.get("/v1/me", who=Role.PLAYER, reply=schemas.MeSchema)
def read_me(host: Host, call: Call) -> JsonObject:
    """The player's balance, open rounds, last opening stakes and best scores."""
    player = call.caller
    seats = host.store.seats(player)

    def by_table(column: str) -> JsonObject:
        return {seat["table_id"]: seat[column] for seat in seats if seat[column] is not None}

    return {
        "player_id": player.name,
        "currency": player.currency,
        "demo": player.demo,
        "balance": host.wallet.balance(player.name, player.currency),
        "open_rounds": [
            {"id": seat["round_id"], "table": seat["table_id"], "status": seat["status"]}
            for seat in seats
            if seat["round_id"]
        ],
        "last_stakes": by_table("last_stake"),
        "best_scores": by_table("best_score"),
    }


def _give_chips(host: Host, player: Caller, kind: str) -> int:
    return host.wallet.transact(
        {
            "id": f"{player.name}:{kind}:{secrets.token_hex(8)}",
            "player_id": player.name,
            "currency": player.currency,
            "kind": kind,
            "amount": DEMO_BALANCE,
        }
    )


def _network(address: str | None) -> str:
    """One IPv6 subscriber holds a whole /64, so that counts as one address."""
    try:
        network = ip_network(address or "")
    except ValueError:
        return "unknown"
    is_subscriber = network.version == 6 and not str(network).startswith("::ffff:")
    return str(network.supernet(new_prefix=64) if is_subscriber else network)
