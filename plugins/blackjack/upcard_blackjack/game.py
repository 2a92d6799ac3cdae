"""Blackjack, as the host sees it."""

from pathlib import Path

from upcard import Game, Json, JsonObject, Move, Step, Stream, Turn, new_shoe
from upcard.analysis import Chart, Exact, Kernel, Strategy, StrategySpec
from upcard_blackjack import legality
from upcard_blackjack.engine import Dealer
from upcard_blackjack.rules import BlackjackRulesSchema, Rules
from upcard_blackjack.schemas import BlackjackEventSchema, BlackjackViewSchema
from upcard_blackjack.state import Hand, State, describe, total, view
from upcard_blackjack.tables import TABLES

_ACTIONS = ("hit", "stand", "double", "split", "surrender", "insure", "decline")


class Blackjack(Game[Rules, State]):
    id = "blackjack"
    version = "1"
    rules_type = Rules
    state_type = State
    rules_schema = BlackjackRulesSchema
    view_schema = BlackjackViewSchema
    event_schema = BlackjackEventSchema
    actions = dict.fromkeys(_ACTIONS)
    tables = TABLES
    script = Path(__file__).parent / "web" / "table.js"
    default_strategy = "basic"
    best_strategy = "optimal"
    advertised_strategies = tuple(f"stick-on:{total}" for total in range(14, 21))

    def start(self, rules: Rules, stake: int, carry: Json, turn: Turn) -> Step[State]:
        shoe = list(carry) if carry else new_shoe(rules.decks)
        state = State(stake, shoe, hands=[Hand([], stake)], dealer=[])
        return Dealer(rules, state, turn.stream).deal()

    def cost(self, rules: Rules, state: State, action: str, now_ms: int) -> int:
        return legality.cost(rules, state, action)

    def act(self, rules: Rules, state: State, move: Move, turn: Turn) -> Step[State]:
        return Dealer(rules, state.copy(), turn.stream).play(move.action)

    def finish(self, rules: Rules, state: State, turn: Turn) -> Step[State]:
        return Dealer(rules, state.copy(), turn.stream).play_out()

    def view(self, rules: Rules, state: State, now_ms: int) -> JsonObject:
        return view(state)

    def describe(self, view: JsonObject) -> str:
        return describe(view)

    def max_staked(self, rules: Rules, stake: int) -> int:
        return _most_on_hands(rules, stake) + (stake // 2 if rules.insurance else 0)

    def max_payout(self, rules: Rules, stake: int) -> int:
        insured_push = stake + 3 * (stake // 2) if rules.insurance else 0
        natural = stake + rules.natural_profit(stake)
        return max(2 * _most_on_hands(rules, stake), natural, insured_push)

    def decks(self, rules: Rules) -> int:
        return rules.decks

    def deck_lasts(self, rules: Rules) -> bool:
        return rules.shuffle == "when_low"

    def strategy(self, rules: Rules, spec: StrategySpec) -> Strategy:
        from upcard_blackjack.strategy.named import policy_for

        return policy_for(rules, spec).move

    def chart(self, rules: Rules, spec: StrategySpec) -> Chart:
        from upcard_blackjack.strategy.named import chart_for

        return chart_for(rules, spec)

    def exact(self, rules: Rules, spec: StrategySpec) -> Exact:
        from upcard_blackjack.exact.rounds import exact_return
        from upcard_blackjack.strategy.named import policy_for

        return exact_return(rules, policy_for(rules, spec))

    def kernel(self, rules: Rules, spec: StrategySpec, stake: int) -> Kernel:
        from upcard_blackjack.kernel.simulator import BlackjackKernel

        return BlackjackKernel(rules, spec, stake)

    def redraw_hidden(self, rules: Rules, state: State, stream: Stream) -> State:
        redrawn = state.copy()
        if state.phase != "over":
            up_card, hole_card = state.dealer
            unseen = [*state.shoe, hole_card]
            # That the round goes on shows that the dealer has no natural, once that is checked.
            possible = [
                card for card in unseen if state.phase != "play" or total([up_card, card]) != 21
            ]
            redrawn.dealer[1] = possible[stream.below(len(possible))]
            unseen.remove(redrawn.dealer[1])
            redrawn.shoe = unseen
        redrawn.shoe = [stream.deal(redrawn.shoe) for _ in range(len(redrawn.shoe))]
        return redrawn


def _most_on_hands(rules: Rules, stake: int) -> int:
    if rules.double == "none":
        return rules.max_hands * stake
    return (2 * rules.max_hands if rules.double_after_split else max(2, rules.max_hands)) * stake
