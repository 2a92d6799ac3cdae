"""Plays a move in an open round, once for each step."""

from contextlib import suppress

from msgspec.structs import replace

from upcard.errors import BadInput, IllegalMove
from upcard.moves import JsonObject, Move
from upcard.referee import HOST_ACTIONS, QUIT
from upcard_game import protection
from upcard_game.games import GameFailed
from upcard_game.host import Host
from upcard_game.retrying import until_first
from upcard_game.rounds import Round, Status
from upcard_game.settlement import Prepared, Progress
from upcard_game.store import Overtaken
from upcard_service.auth import Caller
from upcard_service.errors import Code, Refusal


def move(
    host: Host, player: Caller, round_id: str, step: int, action: str, args: JsonObject
) -> Progress:
    def prepare(round: Round) -> Prepared:
        return host.settlement.prepare(round, host.games.read_move(round, action, args))

    def attempt() -> Progress:
        # Most moves follow one that this process saved, which spares reading the round.
        recalled, prepared = host.store.recall(round_id, player), None
        if recalled and recalled.step == step and not recalled.is_overdue(host.clock()):
            with suppress(IllegalMove, BadInput):
                prepared = prepare(recalled)
        if recalled and prepared:
            return _play(host, recalled, prepared)

        round = host.store.get(round_id, player)
        if step < round.step:
            return _repeat(host, round, step, action, args)
        _require_caught_up(host, round)
        if step != round.step:
            raise _stale(round)
        if round.is_finished:
            raise IllegalMove("round_over", "The round is over.")
        return _play(host, round, prepare(round))

    return until_first(attempt)


def _play(host: Host, round: Round, prepared: Prepared) -> Progress:
    if not prepared.played.cost:
        return host.settlement.commit(round, prepared)
    guard = protection.guard(round, prepared.played.cost, prepared.at)
    round = host.store.save(round.intending(prepared.intent, prepared.at), guard=guard)
    return host.settlement.stake_and_commit(round, prepared)


def quit_round(host: Host, player: Caller, round_id: str) -> Progress:
    """A round that has already ended is given as it is, which makes this safe to send again."""

    def attempt() -> Progress:
        round = host.store.get(round_id, player)
        _require_caught_up(host, round)
        if round.is_finished:
            return host.settlement.try_to_pay(latest(host, round))
        return host.settlement.commit(round, host.settlement.prepare(round, Move(QUIT)))

    return until_first(attempt)


def latest(host: Host, round: Round) -> Progress:
    """The round as it looks now."""
    record = host.store.step(round.id, round.step)
    if record is not None and round.status is Status.OPEN:
        # The stored view is still true of the last step, and better than nothing.
        with suppress(GameFailed):
            view, offers = host.games.look(round, max(host.clock(), round.moved_at))
            record = replace(record, view=view, offers=offers)
    return Progress(round, record)


def _repeat(host: Host, round: Round, step: int, action: str, args: JsonObject) -> Progress:
    record = host.store.step(round.id, step + 1)
    if record is None or record.action != action or action in HOST_ACTIONS:
        raise _stale(round)
    if args != record.args and host.games.read_move(round, action, args).args != record.args:
        raise _stale(round)
    return host.settlement.try_to_pay(Progress(round, record))


def _require_caught_up(host: Host, round: Round) -> None:
    if host.settlement.catch_up(round) is not round:
        raise Overtaken


def _stale(round: Round) -> Refusal:
    return Refusal(Code.STALE_STEP, f"The round is at step {round.step}. Read it again.")
