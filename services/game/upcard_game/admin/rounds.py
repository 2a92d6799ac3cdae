"""Any player's rounds, and voiding one. Staff see what the player does: no hidden card or seed."""

from dataclasses import dataclass
from operator import itemgetter

from upcard.moves import JsonObject
from upcard_game import audit
from upcard_game.admin import schemas
from upcard_game.clock import Clock
from upcard_game.rounds import views
from upcard_game.rounds.archive import Archive
from upcard_game.rounds.model import Purpose, Round, StepRecord
from upcard_game.rounds.service import RoundService
from upcard_game.rounds.store import Store
from upcard_service.auth import Role
from upcard_service.database import Connection, Database, load_queries
from upcard_service.errors import Code, Refusal
from upcard_service.routing import Call, Routes
from upcard_service.schemas import NumberedPageQuery, ReplayStepSchema, page, page_of

_SQL = load_queries(__package__)
_READERS = (Role.OPERATOR, Role.SUPPORT)


@dataclass(frozen=True)
class Rounds:
    database: Database
    store: Store
    archive: Archive


@dataclass(frozen=True)
class Voids:
    service: RoundService
    store: Store
    clock: Clock


routes = Routes[Rounds]()
void_routes = Routes[Voids]()


@routes.get(
    "/v1/admin/rounds",
    who=_READERS,
    query=schemas.AnyRoundsQuery,
    reply=page_of(schemas.OwnedRoundSchema),
)
def find_rounds(rounds: Rounds, call: Call) -> JsonObject:
    """Any player's rounds, newest first, the unfinished ones too."""
    query, store = call.query, rounds.store
    if query["id_prefix"] or query["owes_rollback"]:
        found = (store.find(row["id"]) for row in rounds.database.search(_SQL["round_ids"], query))
        items = [_latest(store, round) for round in found if round]
    else:
        items = [_owned(*found) for found in store.search(query)]
    return page(items, query["limit"], itemgetter("id"))


@routes.get("/v1/admin/rounds/{id}", who=_READERS, reply=schemas.OwnedRoundSchema)
def read_any_round(rounds: Rounds, call: Call) -> JsonObject:
    """Any round, as its last step left it."""
    return _latest(rounds.store, rounds.store.get(call.path["id"]))


@routes.get(
    "/v1/admin/rounds/{id}/replay",
    who=_READERS,
    query=NumberedPageQuery,
    reply=page_of(ReplayStepSchema),
)
def replay_any_round(rounds: Rounds, call: Call) -> JsonObject:
    """Any round's steps, first to last."""
    return rounds.archive.replay(rounds.store.get(call.path["id"]), **call.query)


@void_routes.post(
    "/v1/admin/rounds/{id}/void",
    who=Role.OPERATOR,
    body=schemas.VoidSchema,
    reply=schemas.OwnedRoundSchema,
    errors=(Code.ROUND_FINISHED, Code.CHANGED_MEANWHILE, Code.WALLET_UNAVAILABLE, Code.BUSY),
)
def void_round(voids: Voids, call: Call) -> JsonObject:
    """Ends an open round, returns its stakes and retires its seed.

    Once `voiding` is true it is decided, and the stakes follow when the wallet answers.
    """
    round_id, expected = call.path["id"], call.body["expected"]

    def note(connection: Connection) -> None:
        (row,) = connection.execute(_SQL["round_being_voided"], call.path)
        if expected and row["step"] != expected["step"]:
            detail = "The round has moved on since you read it. Nothing was done."
            raise Refusal(Code.CHANGED_MEANWHILE, detail)
        if not row["is_noted"]:
            audit.record(connection, voids.clock(), call, "void", round_id)

    try:
        round = voids.service.void(round_id, note)
    except Refusal as refusal:
        if refusal.code is not Code.WALLET_UNAVAILABLE:
            raise
        round = voids.store.get(round_id)
        if not _is_voiding(round):
            raise
    return _latest(voids.store, round)


def _is_voiding(round: Round) -> bool:
    return round.is_void or (round.intent is not None and round.intent.purpose is Purpose.VOID)


def _latest(store: Store, round: Round) -> JsonObject:
    return _owned(round, store.step(round.id, round.step))


def _owned(round: Round, record: StepRecord | None) -> JsonObject:
    return {
        **views.summary(round, record),
        "player_id": round.player_id,
        "session_id": round.session_id,
        "wallet": round.wallet,
        "moved_at": round.moved_at,
        "deadline_at": round.deadline_at,
        "voiding": _is_voiding(round),
        "rollbacks_owed": sum(each.amount for each in round.rollbacks_owed),
    }
