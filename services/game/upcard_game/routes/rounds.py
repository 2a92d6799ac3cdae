"""Starting, playing and reading rounds."""

from operator import itemgetter

from upcard.moves import JsonObject
from upcard_game import opening, playing, presenting, schemas
from upcard_game.host import Host
from upcard_service.auth import Role
from upcard_service.errors import Code
from upcard_service.routing import Call, Routes
from upcard_service.schemas import NumberedPageQuery, ReplayStepSchema, page, page_of

routes = Routes[Host]()

_RETRYABLE = (Code.WALLET_UNAVAILABLE, Code.GAME_UNAVAILABLE, Code.BUSY)
_STAKING = (Code.INSUFFICIENT_FUNDS, Code.PLAYER_EXCLUDED, Code.LIMIT_REACHED, *_RETRYABLE)


@routes.post(
    "/v1/rounds",
    who=Role.PLAYER,
    headers=schemas.KeyHeader,
    body=schemas.StartSchema,
    reply=schemas.RoundSchema,
    status=201,
    errors=(
        Code.NOT_FOUND,
        Code.IDEMPOTENCY_CONFLICT,
        Code.ROUND_IN_PROGRESS,
        Code.TABLE_CLOSED,
        Code.STALE_COMMITMENT,
        Code.STAKE_OUT_OF_RANGE,
        *_STAKING,
    ),
)
def start_round(host: Host, call: Call) -> JsonObject:
    """Starts a round. The same key and body gives the same round again."""
    progress = opening.start(host, call.caller, call.headers["key"], call.body)
    return presenting.with_balance(host, progress)


@routes.post(
    "/v1/rounds/{id}/actions",
    who=Role.PLAYER,
    body=schemas.MoveSchema,
    reply=schemas.RoundSchema,
    errors=(Code.STALE_STEP, Code.ILLEGAL_ACTION, *_STAKING),
)
def play_move(host: Host, call: Call) -> JsonObject:
    """Plays a move. The same step and move gives that step's result again."""
    step, action, args = call.body["step"], call.body["action"], call.body["args"] or {}
    progress = playing.move(host, call.caller, call.path["id"], step, action, args)
    return presenting.with_balance(host, progress)


@routes.post("/v1/rounds/{id}/quit", who=Role.PLAYER, reply=schemas.RoundSchema, errors=_RETRYABLE)
def quit_round(host: Host, call: Call) -> JsonObject:
    """Plays the round out as its game does for a player who has left."""
    return presenting.with_balance(host, playing.quit_round(host, call.caller, call.path["id"]))


@routes.get(
    "/v1/rounds", who=Role.PLAYER, query=schemas.RoundsQuery, reply=page_of(schemas.RoundSchema)
)
def list_rounds(host: Host, call: Call) -> JsonObject:
    """The player's rounds, newest first, each as its last step left it."""
    filters = {**call.query, "player_id": call.caller.name, "currency": call.caller.currency}
    items = [presenting.summary(*found) for found in host.store.search(filters)]
    return page(items, call.query["limit"], itemgetter("id"))


@routes.get(
    "/v1/rounds/{id}", who=Role.PLAYER, reply=schemas.RoundSchema, errors=(Code.GAME_UNAVAILABLE,)
)
def read_round(host: Host, call: Call) -> JsonObject:
    """One round, as it stands now."""
    round = host.store.get(call.path["id"], call.caller)
    return presenting.with_balance(host, playing.latest(host, round))


@routes.get(
    "/v1/rounds/{id}/replay",
    who=Role.PLAYER,
    query=NumberedPageQuery,
    reply=page_of(ReplayStepSchema),
)
def replay_round(host: Host, call: Call) -> JsonObject:
    """A round's steps, first to last."""
    return presenting.replay(host, host.store.get(call.path["id"], call.caller), call.query)


@routes.get(
    "/v1/rounds/{id}/proof",
    who=Role.PLAYER,
    reply=schemas.ProofSchema,
    errors=(Code.SEED_IN_USE, Code.GAME_UNAVAILABLE),
)
def read_proof(host: Host, call: Call) -> JsonObject:
    """All that `upcard verify` needs, once the round's seed is retired."""
    return presenting.proof_of(host, host.store.get(call.path["id"], call.caller))
