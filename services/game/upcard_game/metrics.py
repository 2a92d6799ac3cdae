"""What the game service counts, and what it reads from the database at each scrape."""

from datetime import datetime

from prometheus_client import Counter, Histogram

from upcard.config import Config
from upcard_game.rounds import Round, Status
from upcard_game.store import SQL
from upcard_service.database import Database
from upcard_service.metrics import LATENCY_BUCKETS, Gauge

_WHERE = ["game", "table", "currency"]
_OUTCOMES = ("win", "push", "loss", "void")

SETTLEMENTS = Counter("upcard_settlements_total", "Rounds settled or voided.", [*_WHERE, "outcome"])
STAKED = Counter("upcard_staked_total", "Minor units staked in settled rounds.", _WHERE)
PAID = Counter("upcard_paid_total", "Minor units paid in settled rounds.", _WHERE)
RAKE = Counter("upcard_rake_total", "Minor units of rake taken.", _WHERE)
SETTLEMENT_SECONDS = Histogram(
    "upcard_settlement_seconds",
    "Time from a round's last move until it is settled.",
    buckets=(*LATENCY_BUCKETS, 15, 60, 300),
)
PLUGIN_FAULTS = Counter(
    "upcard_plugin_faults_total", "Times that a plugin failed to load or play.", ["game", "stage"]
)

_GAUGES = {
    "unsettled_rounds": "Rounds that wait on a stake, a payout or an overdue timeout.",
    "oldest_unsettled_seconds": "How long the oldest unsettled round has waited.",
    "history_lag_seconds": "Age of the oldest record that history has yet to confirm.",
    "history_backlog_records": "Records that history has yet to confirm.",
    "history_rejected_records": "Records that history rejected, now set aside.",
    "reconciliation_differences": "Differences that the latest finished reconciliation found.",
    "reconciliation_age_seconds": "Time since the latest finished reconciliation.",
}


def announce(config: Config) -> None:
    """Starts every series at zero, since `rate()` cannot see a counter's first increase."""
    for table in config.tables.values():
        PLUGIN_FAULTS.labels(table.game.id, "play")
        for currency in table.stakes:
            where = (table.game.id, table.id, currency)
            for outcome in _OUTCOMES:
                SETTLEMENTS.labels(*where, outcome)
            for counter in (STAKED, PAID, RAKE):
                counter.labels(*where)


def count_settlement(round: Round, now: datetime) -> None:
    where = (round.game, round.table_id, round.currency)
    if round.status is Status.VOID:
        SETTLEMENTS.labels(*where, "void").inc()
        return
    payout = round.payout or 0
    outcome = "win" if payout > round.staked else "push" if payout == round.staked else "loss"
    SETTLEMENTS.labels(*where, outcome).inc()
    STAKED.labels(*where).inc(round.staked)
    PAID.labels(*where).inc(payout)
    RAKE.labels(*where).inc(round.rake)
    SETTLEMENT_SECONDS.observe(max((now - round.moved_at).total_seconds(), 0))


def gauges(database: Database, now: datetime) -> list[Gauge]:
    row = database.sole(SQL["gauges"], {"now": now})
    return [
        Gauge(f"upcard_{name}", help, row[name])
        for name, help in _GAUGES.items()
        if row[name] is not None
    ]
