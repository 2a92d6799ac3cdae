"""What must hold of every round, over random rules and random play."""

from collections import Counter
from dataclasses import dataclass

from hypothesis import given, settings
from hypothesis import strategies as st

from upcard import Move, Turn, new_shoe
from upcard.stream import SeededStream
from upcard_blackjack.game import Blackjack
from upcard_blackjack.rules import Rules

GAME = Blackjack()
ROUNDS = 25

rules = st.builds(
    Rules,
    decks=st.sampled_from([1, 1, 1, 2, 6, 8]),
    shuffle=st.sampled_from(["every_round", "when_low"]),
    dealer_stands_on=st.integers(16, 18),
    dealer_hits_soft_17=st.booleans(),
    double=st.sampled_from(["none", "any", "9-11", "10-11"]),
    double_after_split=st.booleans(),
    split_by=st.sampled_from(["rank", "value"]),
    max_hands=st.integers(1, 4),
    split_aces=st.sampled_from(["play", "one_card"]),
    surrender=st.booleans(),
    insurance=st.booleans(),
    blackjack_pays=st.sampled_from(["3:2", "6:5", "1:1", "7:3"]),
    rake_percent=st.sampled_from([0, 5, 2.5, 100]),
)
sessions = given(rules=rules, stake=st.integers(1, 50_000), seed=st.integers(0, 2**32))


@dataclass
class Played:
    rules: Rules
    shoe: list
    steps: list
    moves: list
    staked: int

    @property
    def view(self):
        return GAME.view(self.rules, self.steps[-1].state, 0)

    @property
    def events(self):
        return [event for step in self.steps for event in step.events]


def session(rules, stake, seed):
    turn, chooser, carry = Turn(0, SeededStream(seed)), SeededStream(f"moves {seed}"), None
    for _ in range(ROUNDS):
        played = Played(rules, carry or new_shoe(rules.decks), [], [], stake)
        played.steps.append(GAME.start(rules, stake, carry, turn))
        while (step := played.steps[-1]).result is None:
            offers = GAME.offers(rules, step.state, 0)
            choices = ["split"] if "split" in offers else list(offers)
            played.moves.append(Move(choices[chooser.below(len(choices))]))
            played.staked += offers[played.moves[-1].action]
            played.steps.append(GAME.act(rules, step.state, played.moves[-1], turn))
        carry = step.result.carry
        yield played


@sessions
def test_every_chip_is_accounted_for(rules, stake, seed):
    wins, per = map(int, rules.blackjack_pays.split(":"))
    for played in session(rules, stake, seed):
        result, hands = played.steps[-1].result, played.view["hands"]
        insurance = played.view["insurance"] or {"stake": 0, "payout": 0}
        assert played.staked == sum(hand["stake"] for hand in hands) + insurance["stake"]
        assert result.payout == sum(hand["payout"] for hand in hands) + insurance["payout"]
        assert result.rake == sum(hand["rake"] for hand in hands)
        for hand in hands:
            put = hand["stake"]
            profit = {"win": put, "blackjack": put * wins // per}.get(hand["outcome"], 0)
            kept = {"loss": 0, "bust": 0, "surrender": put // 2}.get(hand["outcome"], put)
            assert hand["payout"] + hand["rake"] == kept + profit
            assert hand["rake"] == profit * int(rules.rake_percent * 10) // 1000
        assert played.staked <= GAME.max_staked(rules, stake)
        assert result.payout <= GAME.max_payout(rules, stake)


def check_cards(rules, played):
    on_table = Counter(played.view["dealer"]["cards"])
    for hand in played.view["hands"]:
        on_table.update(hand["cards"])
    left, carry = Counter(played.steps[-1].state.shoe), played.steps[-1].result.carry
    ran_out = {"type": "reshuffled"} in played.events
    assert on_table + left == Counter(new_shoe(rules.decks) if ran_out else played.shoe)
    if ran_out:
        assert Counter(played.shoe) <= on_table
    lasts = rules.shuffle == "when_low" and not ran_out and left.total() >= 4
    assert (Counter(carry) == left) if lasts else carry is None
    return ran_out


@sessions
def test_no_card_is_dealt_twice(rules, stake, seed):
    for played in session(rules, stake, seed):
        check_cards(rules, played)


def test_no_card_is_dealt_twice_when_a_deck_runs_out_in_a_round():
    rules = Rules(shuffle="when_low", max_hands=4, split_by="value")
    played = (each for seed in range(40) for each in session(rules, 100, seed))
    assert sum(check_cards(rules, each) for each in played) > 20


@settings(max_examples=40)
@sessions
def test_other_hidden_cards_change_no_view_and_no_event(rules, stake, seed):
    redrawing = SeededStream(f"redraw {seed}")
    for played in session(rules, stake, seed):
        open_steps = played.steps[:-1]
        if not open_steps or {"type": "reshuffled"} in played.events:
            continue
        dealt = [e["card"] for s in open_steps for e in s.events if e["type"] == "card_dealt"]
        redrawn = GAME.redraw_hidden(rules, open_steps[-1].state, redrawing)
        # The same round is dealt again from the start, with only what is hidden changed.
        turn = Turn(0, SeededStream(0, [card or redrawn.dealer[1] for card in dealt]))
        step = GAME.start(rules, stake, played.shoe[::-1], turn)
        for original, move in zip(open_steps, played.moves, strict=True):
            assert step.events == original.events
            assert GAME.view(rules, step.state, 0) == GAME.view(rules, original.state, 0)
            assert GAME.offers(rules, step.state, 0) == GAME.offers(rules, original.state, 0)
            step = GAME.act(rules, step.state, move, turn)


def test_redrawing_does_change_the_hole_card():
    state = GAME.start(Rules(), 100, None, Turn(0, SeededStream(0, ["9S", "TH", "9D", "8C"]))).state
    holes = {GAME.redraw_hidden(Rules(), state, SeededStream(n)).dealer[1] for n in range(400)}
    assert len(holes) > 40
    assert not {card for card in holes if card[0] == "A"}
