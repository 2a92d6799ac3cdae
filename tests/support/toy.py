"""A tiny game that tests can make misbehave: draw cards, at a price, until you stop."""

from dataclasses import dataclass

from marshmallow import Schema, fields

from upcard import Game, IllegalMove, Result, Step, new_shoe
from upcard.fields import RulesSchema, Whole

TABLES = {
    "toy": {"stakes": {"CHIP": {"min": 1, "max": 1000}}},
    "timed": {"extends": "toy", "rules": {"seconds": 10}},
}


@dataclass(frozen=True)
class Rules:
    seconds: int = 0


@dataclass
class State:
    stake: int
    cards: list[str]
    started_ms: int


class ToyRules(RulesSchema):
    seconds = Whole(0, 1000, load_default=0)


class ToyView(Schema):
    cards = fields.List(fields.String())


class ToyEvent(Schema):
    type = fields.String()


class Toy(Game):
    id = "toy"
    version = "1"
    rules_type = Rules
    state_type = State
    rules_schema = ToyRules
    view_schema = ToyView
    event_schema = ToyEvent
    actions = dict.fromkeys(["buy", "stop"])
    tables = TABLES

    def start(self, rules, stake, carry, turn):
        return Step(self.state_type(stake, [turn.stream.deal(new_shoe())], turn.now_ms))

    def cost(self, rules, state, action, now_ms):
        if action == "buy" and len(state.cards) >= 3:
            raise IllegalMove("full")
        return state.stake if action == "buy" else 0

    def act(self, rules, state, move, turn):
        if move.action == "stop":
            return self.finish(rules, state, turn)
        card = turn.stream.deal(new_shoe(without=state.cards))
        return Step(self.state_type(state.stake, [*state.cards, card], state.started_ms))

    def finish(self, rules, state, turn):
        return Step(state, [{"type": "paid"}], Result(2 * state.stake * len(state.cards)))

    def view(self, rules, state, now_ms):
        return {"cards": state.cards}

    def deadline_ms(self, rules, state):
        return state.started_ms + 1000 * rules.seconds if rules.seconds else None

    def max_staked(self, rules, stake):
        return 3 * stake

    def max_payout(self, rules, stake):
        return 6 * stake

    def redraw_hidden(self, rules, state, stream):
        return state
