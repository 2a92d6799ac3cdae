"""What an operator can see of the game service's own data."""

from operator import itemgetter

from upcard.moves import JsonObject
from upcard_game import presenting
from upcard_game.admin import reconciliation, schemas
from upcard_game.admin.audit import SQL
from upcard_game.host import Host
from upcard_game.rounds import Round, StepRecord
from upcard_service.auth import Role
from upcard_service.errors import Code, Refusal
from upcard_service.routing import Call, Routes
from upcard_service.schemas import NumberedPageQuery, ReplayStepSchema, page, page_of

routes = Routes[Host]()


def owned(round: Round, record: StepRecord | None) -> JsonObject:
    """An operator sees what the player does, and so no hidden card or live seed either."""
    return {
        **presenting.summary(round, record),
        "player_id": round.player_id,
        "moved_at": round.moved_at,
        "deadline_at": round.deadline_at,
    }


@routes.get("/v1/admin/me", who=(Role.OPERATOR, Role.ANALYST), reply=schemas.KeyHolderSchema)
def read_key_holder(host: Host, call: Call) -> JsonObject:
    """Which kind of key this is."""
    return {"role": call.caller.role, "fingerprint": call.caller.name}


@routes.get(
    "/v1/admin/rounds",
    who=Role.OPERATOR,
    query=schemas.AnyRoundsQuery,
    reply=page_of(schemas.OwnedRoundSchema),
)
def find_rounds(host: Host, call: Call) -> JsonObject:
    """Any player's rounds, newest first, the unfinished ones too."""
    items = [owned(*found) for found in host.store.search(call.query)]
    return page(items, call.query["limit"], itemgetter("id"))


@routes.get("/v1/admin/rounds/{id}", who=Role.OPERATOR, reply=schemas.OwnedRoundSchema)
def read_any_round(host: Host, call: Call) -> JsonObject:
    """Any round, as its last step left it."""
    round = host.store.get(call.path["id"])
    return owned(round, host.store.step(round.id, round.step))


@routes.get(
    "/v1/admin/rounds/{id}/replay",
    who=Role.OPERATOR,
    query=NumberedPageQuery,
    reply=page_of(ReplayStepSchema),
)
def replay_any_round(host: Host, call: Call) -> JsonObject:
    """Any round's steps, first to last."""
    return presenting.replay(host, host.store.get(call.path["id"]), call.query)


@routes.get(
    "/v1/admin/audit",
    who=Role.OPERATOR,
    query=schemas.AuditQuery,
    reply=page_of(schemas.AuditEntrySchema),
)
def read_audit(host: Host, call: Call) -> JsonObject:
    """Who did what, when and why, newest first."""
    rows = host.database.search(SQL["audit"], call.query)
    return page(rows, call.query["limit"], itemgetter("id"))


@routes.post(
    "/v1/admin/reconciliations",
    who=Role.OPERATOR,
    reply=schemas.ReconciliationSchema,
    status=202,
    errors=(Code.BUSY,),
)
def start_reconciliation(host: Host, call: Call) -> JsonObject:
    """Starts holding the wallet, the rounds and history against each other."""
    return reconciliation.start(host)


@routes.get(
    "/v1/admin/reconciliations",
    who=Role.OPERATOR,
    query=NumberedPageQuery,
    reply=page_of(schemas.ReconciliationSchema),
)
def list_reconciliations(host: Host, call: Call) -> JsonObject:
    """Reconciliations, newest first."""
    found = reconciliation.find(host, {**call.query, "id": None})
    return page(found, call.query["limit"], itemgetter("id"))


@routes.get("/v1/admin/reconciliations/{id}", who=Role.OPERATOR, reply=schemas.ReconciliationSchema)
def read_reconciliation(host: Host, call: Call) -> JsonObject:
    """One reconciliation, and what it has found so far."""
    found = reconciliation.find(host, {"id": call.path["id"], "cursor": None, "limit": 1})
    if not found:
        raise Refusal(Code.NOT_FOUND, "There is no such reconciliation.")
    return found[0]
