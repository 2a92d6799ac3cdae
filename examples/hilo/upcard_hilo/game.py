"""Hi-Lo, as the host sees it."""

from upcard import (
    BadStrategy,
    Exact,
    Game,
    Json,
    JsonObject,
    Move,
    Offers,
    Step,
    Strategy,
    StrategySpec,
    Stream,
    Turn,
)
from upcard_hilo import rules as hilo
from upcard_hilo.rules import Rules, State
from upcard_hilo.schemas import HiLoEventSchema, HiLoRulesSchema, HiLoViewSchema

TABLES: dict[str, JsonObject] = {
    "hilo": {
        "title": "Hi-Lo",
        "description": "Call the next card higher or lower. Collect, or risk the pot again.",
        "stakes": {"CHIP": {"min": 100, "max": 10_000}},
    }
}


def one_call(view: JsonObject, offers: Offers) -> Move:
    """The house takes its share of every call, so nothing beats making only one."""
    return Move("collect" if "collect" in offers else hilo.likelier_call(view["showing"]))


class HiLo(Game[Rules, State]):
    id = "hilo"
    version = "1"
    rules_type = Rules
    state_type = State
    rules_schema = HiLoRulesSchema
    view_schema = HiLoViewSchema
    event_schema = HiLoEventSchema
    actions = dict.fromkeys(("higher", "lower", "collect"))
    tables = TABLES
    best_strategy = "one-call"

    def start(self, rules: Rules, stake: int, carry: Json, turn: Turn) -> Step[State]:
        return hilo.start(stake, turn.stream)

    def cost(self, rules: Rules, state: State, action: str, now_ms: int) -> int:
        hilo.check(state, action)
        return 0

    def act(self, rules: Rules, state: State, move: Move, turn: Turn) -> Step[State]:
        return hilo.play(rules, state, move.action, turn.stream)

    def finish(self, rules: Rules, state: State, turn: Turn) -> Step[State]:
        # Returning the stake untouched would make quitting the best strategy.
        action = "collect" if state.calls else hilo.likelier_call(state.showing)
        step = hilo.play(rules, state, action, turn.stream)
        if step.result is not None:
            return step
        collected = hilo.play(rules, step.state, "collect", turn.stream)
        return Step(collected.state, [*step.events, *collected.events], collected.result)

    def view(self, rules: Rules, state: State, now_ms: int) -> JsonObject:
        return {"showing": state.showing, "pot": state.pot, "calls": state.calls}

    def max_payout(self, rules: Rules, stake: int) -> int:
        pot = stake
        for _ in range(rules.max_calls):
            pot = hilo.grown(rules, pot, winners=hilo.CARDS_OF_A_RANK)
        return pot

    def strategy(self, rules: Rules, spec: StrategySpec) -> Strategy:
        if spec.name != "one-call":
            raise BadStrategy(f"hilo has no strategy {spec.name}; it has one-call")
        return one_call

    def exact(self, rules: Rules, spec: StrategySpec) -> Exact:
        return Exact(rules.return_percent / 100, note="Before fractions of a unit are dropped.")

    def redraw_hidden(self, rules: Rules, state: State, stream: Stream) -> State:
        return hilo.deal_face_down(state, stream) if state.face_down else state
