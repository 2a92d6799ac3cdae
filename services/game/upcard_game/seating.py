"""A player's seat at a table: the seed that deals next, and any deck that lasts."""

from upcard.stream import commitment
from upcard.tables import Table
from upcard_game.host import Host
from upcard_game.retrying import until_first
from upcard_game.rounds import Seat
from upcard_game.store import Approach
from upcard_service.auth import Caller
from upcard_service.errors import Code, Refusal


def take_seat(host: Host, player: Caller, table: Table, seat: Seat | None, fresh: bool) -> Seat:
    """A deck is retired when its table's rules or plugin change, or a `fresh` shoe is asked for."""
    if seat is None:
        return host.store.add_seat(player, table.id)
    if seat.deck is None:
        return seat
    dealt_under = (seat.deck.rules_hash, seat.deck.state_version)
    if fresh or dealt_under != (table.rules_hash, table.game.state_version):
        return host.store.retire_deck(player, table.id, seat)
    return seat


def next_commitment(host: Host, player: Caller, table_id: str) -> str:
    table = host.lobby.table(table_id)

    def attempt() -> str:
        approach = host.store.approach(player, table_id)
        open_round = host.store.find(approach.open_round_id) if approach.open_round_id else None
        if open_round is None or approach.seat is None:
            return commitment(take_seat(host, player, table, approach.seat, False).server_seed)
        with host.games.calling(table.game.id) as game:
            lasts = game.deck_lasts(table.typed_rules)
        # If the open round goes on to finish a lasting deck, this answer turns stale, and says so.
        stays = lasts and not open_round.ends_seed and open_round.rules_hash == table.rules_hash
        return commitment(approach.seat.server_seed if stays else approach.seat.next_seed)

    return until_first(attempt)


def reshuffle(host: Host, player: Caller, table_id: str) -> str:
    """Works at a table that has since been removed too, so that every seed can be shown."""

    def attempt() -> str:
        approach = host.store.approach(player, table_id)
        refuse_if_playing(approach)
        seat = approach.seat
        if seat is None:
            seat = host.store.add_seat(player, host.lobby.table(table_id).id)
        elif seat.deck is not None:
            seat = host.store.retire_deck(player, table_id, seat)
        return commitment(seat.server_seed)

    return until_first(attempt)


def refuse_if_playing(approach: Approach) -> None:
    if approach.open_round_id is not None:
        detail = "Finish or quit the open round at this table first."
        raise Refusal(Code.ROUND_IN_PROGRESS, detail, round_id=approach.open_round_id)
