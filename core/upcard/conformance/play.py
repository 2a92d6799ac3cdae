"""Seeded random play. It yields every step, with all that is needed to play that step again."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, TypeVar

from upcard.analysis import Strategy
from upcard.conformance.breach import Breach, at
from upcard.conformance.probe import Probe, as_json, crashes_as
from upcard.conformance.tape import Draw, Tape, seeded
from upcard.contract import Bets, Step, Turn
from upcard.errors import BadInput, IllegalMove
from upcard.moves import Json, Move
from upcard.referee import QUIT, START, TIMEOUT, read_move
from upcard.stream import Stream
from upcard.tables import StakeLimits, Table

FIRST_NOW_MS = 1_700_000_000_000
_LONGEST_ROUND_STEPS = 250
_FIRST_RANDOM_STEPS = 100
_ONE_QUIT_IN = 40
_ONE_SLIP_IN = 100
_LONGEST_WAITS_MS = (1, 100, 1_000, 1_000, 3_000, 10_000, 30_000, 300_000)

ItemT = TypeVar("ItemT")


@dataclass(frozen=True, slots=True)
class Moment:
    """One step of a round."""

    seed: str
    round_number: int
    step_number: int
    bets: Bets
    before: Any
    """The state or, at the start, the carry."""
    move: Move
    now_ms: int
    staked: int
    """All that the round has taken, this step included."""
    draws: Sequence[Draw]
    step: Step[Any]

    @property
    def place(self) -> str:
        return f"round {self.round_number}, step {self.step_number} ({self.move.action})"


def pick(items: Sequence[ItemT], chance: Stream) -> ItemT:
    return items[chance.below(len(items))]


def wait_ms(chance: Stream) -> int:
    return chance.below(pick(_LONGEST_WAITS_MS, chance))


def sample_move(probe: Probe, state: Any, action: str, chance: Stream) -> Move | None:
    """The action with the game's sample arguments, read as a player's would be."""
    args = probe.call("sample_args", state, action, chance)
    if args is None:
        return None
    try:
        with_json_args = as_json(args, "actions", "sample_args")
        return read_move(probe.game, action, with_json_args)
    except (BadInput, IllegalMove) as error:
        problem = f"the sample arguments for {action} are not valid: {error}"
        fix = "Declare the action in actions, and make sample_args fit its schema."
        raise Breach("actions", problem, fix) from error


def play_listed(probe: Probe, state: Any, move: Move, turn: Turn) -> Step[Any]:
    try:
        return probe.step(state, move, {}, turn)
    except IllegalMove as refusal:
        problem = f"{move.action} is listed, but act refused it with {move.args}: {refusal.detail}"
        fix = "Refuse an action in cost, not in act; and give sample_args that act accepts."
        raise Breach("actions", problem, fix) from refusal


class RandomPlayer:
    """Chance alone seldom gets far in a game of skill, so a strategy leads some rounds."""

    def __init__(self, probe: Probe, table: Table, seed: int, leader: Strategy | None) -> None:
        self._probe = probe
        self._table = table
        self._seed = f"{seed}:{table.id}"
        self._chance = seeded(self._seed)
        self._leader = leader
        self._is_led = False
        self._steps: Counter[bool] = Counter()
        """By whether they were led. Led rounds can be long, and must not crowd out the rest."""

    def moments(self) -> Iterator[Moment]:
        """Round after round, without end."""
        carry: Json = None
        for round_number in count(1):
            self._is_led = 2 * self._steps[True] + _FIRST_RANDOM_STEPS < self._steps[False]
            with at(f"round {round_number}, step 0 ({START})"):
                moment = self._start(round_number, carry)
            yield moment
            while (result := moment.step.result) is None:
                with at(f"round {round_number}, step {moment.step_number + 1}"):
                    moment = self._go_on(moment)
                yield moment
            self._steps[self._is_led] += moment.step_number + 1
            carry = as_json(result.carry, "storage", "the carry")

    def _start(self, round_number: int, carry: Json) -> Moment:
        bets = self._bets()
        stake = sum(bets.values())
        seed, move, now_ms = f"{self._seed}:{round_number}:0", Move(START), FIRST_NOW_MS
        tape = Tape(seed)
        step = self._probe.step(carry, move, bets, Turn(now_ms, tape))
        return Moment(seed, round_number, 0, bets, carry, move, now_ms, stake, tape.draws, step)

    def _bets(self) -> Bets:
        """One main spot for certain, and each of the others half the time."""
        table = self._table
        bets: dict[str, int] = {}
        mains = [spot for spot in table.spots if spot.needs is None]
        certain = pick(mains, self._chance) if len(mains) > 1 else mains[0]
        for spot in sorted(table.spots, key=lambda spot: spot.needs is not None):
            if spot == certain or (spot.needs in (None, *bets) and self._chance.below(2)):
                stakes = (spot.needs and table.side_stakes) or table.stakes
                bets[spot.id] = self._amount(next(iter(stakes.values())))
        return {spot.id: bets[spot.id] for spot in table.spots if spot.id in bets}

    def _amount(self, limits: StakeLimits) -> int:
        between = limits.min + self._chance.below(min(limits.max - limits.min + 1, 2**32))
        return pick((limits.min, between, between, limits.max), self._chance)

    def _go_on(self, last: Moment) -> Moment:
        state, step_number = last.step.state, last.step_number + 1
        move = self._led_move(last)
        now_ms = last.now_ms + (move.wait_ms if move else wait_ms(self._chance))
        deadline_ms = self._probe.call("deadline_ms", state)
        offers = self._probe.call("offers", state, now_ms)
        if deadline_ms is not None and now_ms >= deadline_ms:
            move = Move(TIMEOUT)
        elif step_number >= _LONGEST_ROUND_STEPS:
            move = Move(QUIT)
        elif move is None or move.action not in offers:
            move = self._random_move(state, list(offers))
        seed = f"{self._seed}:{last.round_number}:{step_number}"
        tape = Tape(seed)
        step = play_listed(self._probe, state, move, Turn(now_ms, tape))
        staked = last.staked + offers.get(move.action, 0)
        moved = replace(last, before=state, move=move, now_ms=now_ms, staked=staked, step=step)
        return replace(moved, seed=seed, step_number=step_number, draws=tape.draws)

    def _led_move(self, last: Moment) -> Move | None:
        if self._leader is None or not self._is_led or not self._chance.below(_ONE_SLIP_IN):
            return None
        state = last.step.state
        view, offers = (
            self._probe.view(state, last.now_ms),
            self._probe.call("offers", state, last.now_ms),
        )
        with crashes_as("strategies", "the strategy"):
            return self._leader(view, offers) if offers else None

    def _random_move(self, state: Any, actions: list[str]) -> Move:
        moves = [sample_move(self._probe, state, action, self._chance) for action in actions]
        playable = [move for move in moves if move is not None]
        quits = not playable or not self._chance.below(_ONE_QUIT_IN)
        return Move(QUIT) if quits else pick(playable, self._chance)
