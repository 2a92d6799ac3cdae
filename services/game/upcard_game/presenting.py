"""Rounds as the API gives them. A plugin's state never passes through here; only its view does."""

from operator import itemgetter

from msgspec.structs import asdict, replace

from upcard import proof
from upcard.contract import typed_rules
from upcard.moves import JsonObject
from upcard.stream import commitment
from upcard_game.host import Host
from upcard_game.rounds import Round, Status, StepRecord
from upcard_game.settlement import Progress
from upcard_service.errors import Code, Refusal
from upcard_service.schemas import page


def with_balance(host: Host, progress: Progress) -> JsonObject:
    round, balance = progress.round, progress.balance
    if balance is None and not progress.wallet_is_silent:
        balance = host.wallet.balance(round.player_id, round.currency)
    return {**summary(round, progress.record), "balance": balance}


def summary(round: Round, record: StepRecord | None) -> JsonObject:
    """`record` may be an earlier step than the last, when a request is sent again."""
    is_latest = record is None or record.step == round.step
    offers = record.offers if record and (round.status is Status.OPEN or not is_latest) else {}
    return {
        "id": round.id,
        "table": round.table_id,
        "game": round.game,
        "currency": round.currency,
        "status": round.status,
        "step": record.step if record else 0,
        "stake": round.stake,
        "staked": record.staked if record else 0,
        "payout": round.payout if is_latest else None,
        "rake": round.rake if is_latest else 0,
        "score": round.score if is_latest else None,
        "balance": None,
        "actions": [{"action": action, "cost": cost} for action, cost in offers.items()],
        "events": record.events if record else [],
        "view": record.view if record else None,
        "rules": round.rules,
        "forced": round.forced_deck is not None,
        "created_at": round.created_at,
        "fairness": {
            "commitment": commitment(round.server_seed),
            "client_seed": round.client_seed,
            "server_seed": round.server_seed.hex() if _may_show_seed(round) else None,
        },
    }


def replay(host: Host, round: Round, query: JsonObject) -> JsonObject:
    after = min(query["cursor"] or 0, round.step)
    records = host.store.steps(round.id, after, query["limit"] + 1)
    return page([_replay_step(record) for record in records], query["limit"], itemgetter("step"))


def proof_of(host: Host, round: Round) -> JsonObject:
    if not _may_show_seed(round):
        hint = "Reshuffle the table to retire it." if round.is_finished else "Finish the round."
        raise Refusal(Code.SEED_IN_USE, f"{Code.SEED_IN_USE.detail} {hint}")
    with host.games.calling(round.game) as game:
        decks = game.decks(typed_rules(game, round.rules))
    draft = proof.Proof(
        **_proven(host, round),
        format=proof.FORMAT,
        game=round.game,
        game_version=round.game_version,
        table=round.table_id,
        rules=round.rules,
        decks=decks,
        commitment=commitment(round.server_seed),
        server_seed=round.server_seed.hex(),
        client_seed=round.client_seed,
        earlier_rounds=[
            proof.ProvenRound(**_proven(host, each)) for each in host.store.earlier_rounds(round)
        ],
        dealt=None,
    )
    return asdict(replace(draft, dealt=proof.shoes_dealt(draft, game)))


def _may_show_seed(round: Round) -> bool:
    return round.seed_retired and round.is_finished


def _proven(host: Host, round: Round) -> JsonObject:
    names = ("id", "stake", "staked", "payout", "rake", "score", "forced_deck")
    return {
        **{name: getattr(round, name) for name in names},
        "status": round.status.value,
        "steps": host.store.proven_steps(round.id),
    }


def _replay_step(record: StepRecord) -> JsonObject:
    step = asdict(record)
    del step["offers"]
    return step
