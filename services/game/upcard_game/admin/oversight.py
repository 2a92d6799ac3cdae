"""What an operator can see of the game service's own data."""

from operator import itemgetter

from upcard.moves import JsonObject
from upcard_game.admin import reconciliation, schemas
from upcard_game.admin.context import SQL, Admin
from upcard_game.rounds import views
from upcard_game.rounds.model import Round, StepRecord
from upcard_service.auth import Role
from upcard_service.errors import Code, Refusal
from upcard_service.routing import Call, Routes
from upcard_service.schemas import NumberedPageQuery, ReplayStepSchema, page, page_of

routes = Routes[Admin]()


def owned(round: Round, record: StepRecord | None) -> JsonObject:
    """An operator sees what the player does, and so no hidden card or live seed either."""
    return {
        **views.summary(round, record),
        "player_id": round.player_id,
        "moved_at": round.moved_at,
        "deadline_at": round.deadline_at,
    }


@routes.get("/v1/admin/me", who=(Role.OPERATOR, Role.ANALYST), reply=schemas.KeyHolderSchema)
def read_key_holder(admin: Admin, call: Call) -> JsonObject:
    """Which kind of key this is."""
    return {"role": call.caller.role, "fingerprint": call.caller.name}


@routes.get(
    "/v1/admin/rounds",
    who=Role.OPERATOR,
    query=schemas.AnyRoundsQuery,
    reply=page_of(schemas.OwnedRoundSchema),
)
def find_rounds(admin: Admin, call: Call) -> JsonObject:
    """Any player's rounds, newest first, the unfinished ones too."""
    items = [owned(*found) for found in admin.archive.store.search(call.query)]
    return page(items, call.query["limit"], itemgetter("id"))


@routes.get("/v1/admin/rounds/{id}", who=Role.OPERATOR, reply=schemas.OwnedRoundSchema)
def read_any_round(admin: Admin, call: Call) -> JsonObject:
    """Any round, as its last step left it."""
    round = admin.archive.store.get(call.path["id"])
    return owned(round, admin.archive.store.step(round.id, round.step))


@routes.get(
    "/v1/admin/rounds/{id}/replay",
    who=Role.OPERATOR,
    query=NumberedPageQuery,
    reply=page_of(ReplayStepSchema),
)
def replay_any_round(admin: Admin, call: Call) -> JsonObject:
    """Any round's steps, first to last."""
    return admin.archive.replay(admin.archive.store.get(call.path["id"]), **call.query)


@routes.get(
    "/v1/admin/audit",
    who=Role.OPERATOR,
    query=schemas.AuditQuery,
    reply=page_of(schemas.AuditEntrySchema),
)
def read_audit(admin: Admin, call: Call) -> JsonObject:
    """Who did what, when and why, newest first."""
    rows = admin.database.search(SQL["audit"], call.query)
    return page(rows, call.query["limit"], itemgetter("id"))


@routes.post(
    "/v1/admin/reconciliations",
    who=Role.OPERATOR,
    reply=schemas.ReconciliationSchema,
    status=202,
    errors=(Code.BUSY,),
)
def start_reconciliation(admin: Admin, call: Call) -> JsonObject:
    """Starts holding the wallet, the rounds and history against each other."""
    return reconciliation.start(admin)


@routes.get(
    "/v1/admin/reconciliations",
    who=Role.OPERATOR,
    query=NumberedPageQuery,
    reply=page_of(schemas.ReconciliationSchema),
)
def list_reconciliations(admin: Admin, call: Call) -> JsonObject:
    """Reconciliations, newest first."""
    found = reconciliation.find(admin, {**call.query, "id": None})
    return page(found, call.query["limit"], itemgetter("id"))


@routes.get("/v1/admin/reconciliations/{id}", who=Role.OPERATOR, reply=schemas.ReconciliationSchema)
def read_reconciliation(admin: Admin, call: Call) -> JsonObject:
    """One reconciliation, and what it has found so far."""
    found = reconciliation.find(admin, {"id": call.path["id"], "cursor": None, "limit": 1})
    if not found:
        raise Refusal(Code.NOT_FOUND, "There is no such reconciliation.")
    return found[0]
