"""History's routes."""

from datetime import UTC, datetime, timedelta
from functools import partial
from operator import itemgetter

from flask import Response

from upcard.moves import JsonObject
from upcard_history import feed, reports, schemas, store
from upcard_history.store import SQL
from upcard_service.auth import Role
from upcard_service.database import Database, Row
from upcard_service.errors import Code, Refusal
from upcard_service.routing import Call, Options, Routes
from upcard_service.schemas import (
    FaultQuery,
    FaultSchema,
    NumberedPageQuery,
    ReplayStepSchema,
    RoundMoneyQuery,
    page,
    page_of,
)
from upcard_service.shapes import history as shapes
from upcard_service.spreadsheet import csv_response, every_page

routes = Routes[Database]()

_STAFF = (Role.OPERATOR, Role.ANALYST)
_AUDITORS = (Role.OPERATOR, Role.SERVICE)
_HOUR = timedelta(hours=1)
_FIRST_HOUR = datetime.min.replace(tzinfo=UTC)
_LAST_HOUR_NUMBER = (store.END_OF_TIME - _FIRST_HOUR) // _HOUR
_BATCH: Options = {
    "unread_body": schemas.BatchSchema,
    "reply": schemas.DeliverySchema,
    "max_body_bytes": store.MAX_BATCH_BYTES,
}


@routes.post("/v1/records", who=Role.SERVICE, **_BATCH)
def store_records(database: Database, call: Call) -> JsonObject:
    """Stores finished rounds. One that is already here counts as stored."""
    return store.store(database, call.raw_body)


@routes.put("/v1/records", who=Role.SERVICE, **_BATCH)
def put_records(database: Database, call: Call) -> JsonObject:
    """The same, by a method that release 1.0.0 refuses, so that the sender tries again soon."""
    return store.store(database, call.raw_body)


@routes.get(
    "/v1/rounds",
    who=Role.OPERATOR,
    query=shapes.SearchQuery,
    reply=page_of(shapes.SummarySchema),
    media=("text/csv",),
    errors=(Code.TOO_LARGE,),
)
def search_rounds(database: Database, call: Call) -> JsonObject | Response:
    """Finished rounds, latest first. As CSV it gives every page, up to 50,000 rounds."""
    if call.query["format"] == "csv":
        rounds = every_page(partial(_search, database), call.query)
        columns = list(shapes.SummarySchema(exclude=["results"]).fields)
        return csv_response("rounds", columns, map(_with_bets_as_text, rounds))
    return _search(database, call.query)


@routes.get(
    "/v1/feed",
    who=_AUDITORS,
    query=shapes.FeedQuery,
    reply=shapes.FeedSchema,
    errors=(Code.UNKNOWN_CURSOR,),
)
def read_feed(database: Database, call: Call) -> JsonObject:
    """Finished rounds as they arrived. Pass `next` as `after` to see each exactly once."""
    return feed.read(database, call.query["after"], call.query["limit"])


@routes.get("/v1/rounds/{id}", who=Role.OPERATOR, reply=shapes.RecordSchema)
def read_record(database: Database, call: Call) -> Response:
    """A round's whole record: its rules, moves, events and money."""
    row = _found(database.search(SQL["record"], call.path))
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
    steps = _found(database.search(SQL["replay"], wanted))["steps"]
    return page(steps, call.query["limit"], itemgetter("step"))


@routes.get(
    "/v1/reports/daily",
    who=_STAFF,
    query=shapes.DailyQuery,
    reply=shapes.DayPageSchema,
    media=("text/csv",),
)
def report_daily(database: Database, call: Call) -> JsonObject | Response:
    """Turnover, win and rake by table, currency and the UTC day on which a round ended.

    Without `from` it starts 90 days before `to`, or before today.
    """
    report = reports.daily(database, call.query)
    if call.query["format"] == "json":
        return report
    if call.query["by"] == "bet":
        return csv_response("daily-bets", list(shapes.BetDaySchema().fields), report["bets"])
    return csv_response("daily", list(shapes.DaySchema().fields), report["items"])


@routes.get(
    "/v1/reports/rtp", who=_STAFF, query=shapes.RtpQuery, reply=page_of(shapes.LiveRtpSchema)
)
def report_rtp(database: Database, call: Call) -> JsonObject:
    """Live RTP by table, currency, rules and kind of bet, against the computed figure."""
    return {"items": reports.live_rtp(database, call.query), "next": None}


@routes.get(
    "/v1/audit/rounds",
    who=_AUDITORS,
    query=RoundMoneyQuery,
    reply=page_of(schemas.RoundMoneySchema),
)
def list_round_money(database: Database, call: Call) -> JsonObject:
    """What each recorded round took and paid."""
    rows = database.search(SQL["round_money"], call.query)
    return page(rows, call.query["limit"], itemgetter("id"))


@routes.get("/v1/audit/faults", who=_AUDITORS, query=FaultQuery, reply=page_of(FaultSchema))
def list_faults(database: Database, call: Call) -> JsonObject:
    """Checks the reports' hourly sums against the rounds. A page may be empty and have a `next`."""
    first = ((call.query["since"] or _FIRST_HOUR) - _FIRST_HOUR) // _HOUR
    hour = _FIRST_HOUR + min(call.query["cursor"] or first, _LAST_HOUR_NUMBER) * _HOUR
    faults, next_hour = store.faults(database, hour, call.query["limit"])
    return {"items": faults, "next": next_hour and str((next_hour - _FIRST_HOUR) // _HOUR)}


def _search(database: Database, query: JsonObject) -> JsonObject:
    return page(database.search(SQL["search"], query), query["limit"], itemgetter("id"))


def _with_bets_as_text(row: Row) -> Row:
    return {**row, "bets": ",".join(f"{spot}={n}" for spot, n in (row["bets"] or {}).items())}


def _found(rows: list[Row]) -> Row:
    if not rows:
        raise Refusal(Code.NOT_FOUND, "History has no such round.")
    return rows[0]
