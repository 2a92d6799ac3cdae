"""History's routes."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from operator import itemgetter

from flask import Response

from upcard.moves import JsonObject
from upcard_history import records, reports, schemas
from upcard_history.records import SQL
from upcard_service.auth import Role
from upcard_service.database import Database, Row
from upcard_service.errors import Code, Refusal
from upcard_service.routing import Call, Routes
from upcard_service.schemas import (
    NumberedPageQuery,
    ReplayStepSchema,
    RoundMoneyQuery,
    RoundMoneySchema,
    page,
    page_of,
)
from upcard_service.spreadsheet import csv_response

routes = Routes[Database]()

MOST_EXPORTED_ROUNDS = 50_000
_EXPORT_PAGE_ROUNDS = 2000
_DEFAULT_PERIOD = timedelta(days=90)
_STAFF = (Role.OPERATOR, Role.ANALYST)


@routes.post(
    "/v1/records",
    who=Role.SERVICE,
    unread_body=schemas.BatchSchema,
    reply=schemas.DeliverySchema,
    max_body_bytes=records.MAX_BATCH_BYTES,
)
def store_records(database: Database, call: Call) -> JsonObject:
    """Stores finished rounds. One that is already here counts as stored."""
    return records.store(database, call.raw_body)


@routes.get(
    "/v1/rounds",
    who=Role.OPERATOR,
    query=schemas.SearchQuery,
    reply=page_of(schemas.SummarySchema),
    media=("text/csv",),
    errors=(Code.TOO_LARGE,),
)
def search_rounds(database: Database, call: Call) -> JsonObject | Response:
    """Finished rounds, latest first. As CSV it gives every page, up to 50,000 rounds."""
    if call.query["format"] == "csv":
        columns = list(schemas.SummarySchema().fields)
        return csv_response("rounds", columns, _every_page(database, call.query))
    return page(database.search(SQL["search"], call.query), call.query["limit"], itemgetter("id"))


@routes.get("/v1/rounds/{id}", who=Role.OPERATOR, reply=schemas.RecordSchema)
def read_record(database: Database, call: Call) -> Response:
    """A round's whole record: its rules, moves, events and money."""
    row = _found(database.one(SQL["record"], call.path))
    return Response(row["record"], mimetype="application/json")


@routes.get(
    "/v1/rounds/{id}/replay",
    who=Role.OPERATOR,
    query=NumberedPageQuery,
    reply=page_of(ReplayStepSchema),
)
def replay_round(database: Database, call: Call) -> JsonObject:
    """A round's steps, first to last."""
    wanted = {**call.path, "after": call.query["cursor"] or 0, "limit": call.query["limit"]}
    steps = _found(database.one(SQL["replay"], wanted))["steps"]
    return page(steps, call.query["limit"], itemgetter("step"))


@routes.get(
    "/v1/reports/daily",
    who=_STAFF,
    query=schemas.DailyQuery,
    reply=page_of(schemas.DaySchema),
    media=("text/csv",),
)
def report_daily(database: Database, call: Call) -> JsonObject | Response:
    """Turnover, win and rake for each UTC day, table and currency. By default, the last 90 days."""
    today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    period = {
        "since": call.query["since"] or today - _DEFAULT_PERIOD,
        "until": call.query["until"] or datetime.max.replace(tzinfo=UTC),
    }
    rows = reports.daily(database, {**call.query, **period})
    if call.query["format"] == "csv":
        return csv_response("daily", list(schemas.DaySchema().fields), rows)
    return {"items": rows, "next": None}


@routes.get(
    "/v1/reports/rtp", who=_STAFF, query=schemas.RtpQuery, reply=page_of(schemas.LiveRtpSchema)
)
def report_rtp(database: Database, call: Call) -> JsonObject:
    """Live RTP by table, currency and rules, against the computed figure and its band."""
    return {"items": reports.live_rtp(database, call.query), "next": None}


@routes.get(
    "/v1/audit/rounds",
    who=(Role.OPERATOR, Role.SERVICE),
    query=RoundMoneyQuery,
    reply=page_of(RoundMoneySchema),
)
def list_round_money(database: Database, call: Call) -> JsonObject:
    """What each recorded round took and paid."""
    rows = database.search(SQL["round_money"], call.query)
    return page(rows, call.query["limit"], itemgetter("id"))


def _found(row: Row | None) -> Row:
    if row is None:
        raise Refusal(Code.NOT_FOUND, "History has no such round.")
    return row


def _every_page(database: Database, query: JsonObject) -> Iterator[Row]:
    query = {**query, "limit": _EXPORT_PAGE_ROUNDS}
    for _ in range(MOST_EXPORTED_ROUNDS // _EXPORT_PAGE_ROUNDS):
        found = page(database.search(SQL["search"], query), _EXPORT_PAGE_ROUNDS, itemgetter("id"))
        yield from found["items"]
        if found["next"] is None:
            return
        query["cursor"] = found["next"]
    detail = f"Over {MOST_EXPORTED_ROUNDS:,} rounds match. Narrow the search to export it."
    raise Refusal(Code.TOO_LARGE, detail)
