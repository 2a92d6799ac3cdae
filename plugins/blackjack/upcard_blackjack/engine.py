"""Deals and settles. `legality` has already allowed every move that reaches here."""

from upcard import Card, Event, Result, Step, Stream, new_shoe
from upcard_blackjack.rules import Rules
from upcard_blackjack.state import Hand, State, count, total

CARDS_IN_A_DEAL = 4


def returns(rules: Rules, outcome: str, stake: int) -> tuple[int, int]:
    """One hand's payout and rake."""
    if outcome in ("blackjack", "win"):
        profit = rules.natural_profit(stake) if outcome == "blackjack" else stake
        rake = rules.rake(profit)
        return stake + profit - rake, rake
    return {"push": stake, "surrender": stake // 2, "loss": 0, "bust": 0}[outcome], 0


def insurance(stake: int, dealer_has_natural: bool) -> tuple[int, int]:
    """What insuring an opening stake costs, and what it pays."""
    cost = stake // 2
    return cost, 3 * cost if dealer_has_natural else 0


def outcome_at_deal(player_has_natural: bool, dealer_has_natural: bool) -> str | None:
    if player_has_natural:
        return "push" if dealer_has_natural else "blackjack"
    return "loss" if dealer_has_natural else None


def compare(player_total: int, dealer_total: int) -> str:
    if dealer_total > 21 or player_total > dealer_total:
        return "win"
    return "push" if player_total == dealer_total else "loss"


class Dealer:
    """Takes a round through one step. It changes the state that it is given."""

    def __init__(self, rules: Rules, state: State, stream: Stream) -> None:
        self._rules = rules
        self._state = state
        self._stream = stream
        self._events: list[Event] = []

    def deal(self) -> Step[State]:
        state = self._state
        self._deal_to_player(0)
        self._deal_to_dealer()
        self._deal_to_player(0)
        state.dealer.append(self._draw())
        self._tell("card_dealt", to="dealer", card=None)
        if self._rules.insurance and state.dealer[0][0] == "A":
            state.phase = "insurance"
            self._tell("insurance_offered")
        else:
            self._check_naturals()
        return self._step()

    def play(self, action: str) -> Step[State]:
        if self._state.phase == "insurance":
            self._decide_insurance(take=action == "insure")
        else:
            {
                "hit": self._hit,
                "stand": self._stand,
                "double": self._double,
                "split": self._split,
                "surrender": self._surrender,
            }[action]()
            self._move_on()
        return self._step()

    def play_out(self) -> Step[State]:
        while self._state.phase != "over":
            self.play("decline" if self._state.phase == "insurance" else "stand")
        return self._step()

    # The player's decisions

    def _decide_insurance(self, take: bool) -> None:
        state = self._state
        state.phase = "play"
        if take:
            wins = total(state.dealer) == 21
            state.insurance_stake, state.insurance_payout = insurance(state.stake, wins)
            self._tell("insured", stake=state.insurance_stake, payout=state.insurance_payout)
        else:
            self._tell("insurance_declined")
        self._check_naturals()

    def _hit(self) -> None:
        self._deal_to_player(self._state.active)

    def _stand(self) -> None:
        self._state.hand.done = True
        self._tell("stood", hand=self._state.active)

    def _double(self) -> None:
        hand = self._state.hand
        hand.stake *= 2
        hand.done = True
        self._tell("doubled", hand=self._state.active, stake=hand.stake)
        self._hit()

    def _split(self) -> None:
        state, left = self._state, self._state.hand
        right = Hand([left.cards.pop()], state.stake)
        state.hands.insert(state.active + 1, right)
        self._tell("split", hand=state.active, stake=state.stake, total=total(left.cards))
        if self._rules.split_ends_hands(left.cards[0]):
            left.done = right.done = True
        self._deal_to_player(state.active)
        self._deal_to_player(state.active + 1)

    def _surrender(self) -> None:
        self._state.hand.done = True
        self._state.hand.outcome = "surrender"
        self._tell("surrendered", hand=self._state.active)

    # The dealer's part

    def _check_naturals(self) -> None:
        state = self._state
        if outcome := outcome_at_deal(total(state.hand.cards) == 21, total(state.dealer) == 21):
            state.hand.outcome = outcome
            self._end_round()

    def _move_on(self) -> None:
        state = self._state
        waiting = next((place for place, hand in enumerate(state.hands) if not hand.done), None)
        if waiting is None:
            self._end_round()
        elif waiting != state.active:
            state.active = waiting
            self._tell("hand_active", hand=waiting)

    def _end_round(self) -> None:
        state = self._state
        state.phase = "over"
        self._tell("hole_revealed", card=state.dealer[1], total=total(state.dealer))
        if any(hand.outcome is None for hand in state.hands):
            while self._rules.dealer_hits(*count(state.dealer)):
                self._deal_to_dealer()
        dealer_total = total(state.dealer)
        if dealer_total > 21:
            self._tell("bust", to="dealer")
        for place, hand in enumerate(state.hands):
            hand.outcome = hand.outcome or compare(total(hand.cards), dealer_total)
            hand.payout, hand.rake = returns(self._rules, hand.outcome, hand.stake)
            self._tell(
                "hand_settled", hand=place, outcome=hand.outcome, payout=hand.payout, rake=hand.rake
            )

    # Cards

    def _deal_to_player(self, place: int) -> None:
        hand = self._state.hands[place]
        hand.cards.append(self._draw())
        hand_total = total(hand.cards)
        self._tell("card_dealt", to="player", hand=place, card=hand.cards[-1], total=hand_total)
        if hand_total >= 21:
            hand.done = True
        if hand_total > 21:
            hand.outcome = "bust"
            self._tell("bust", to="player", hand=place)

    def _deal_to_dealer(self) -> None:
        dealer = self._state.dealer
        dealer.append(self._draw())
        self._tell("card_dealt", to="dealer", card=dealer[-1], total=total(dealer))

    def _draw(self) -> Card:
        state = self._state
        if not state.shoe:
            on_table = state.dealer + [card for hand in state.hands for card in hand.cards]
            state.shoe = new_shoe(self._rules.decks, without=on_table)
            state.ran_out = True
            self._tell("reshuffled")
        return self._stream.deal(state.shoe)

    def _tell(self, kind: str, **details: object) -> None:
        self._events.append({"type": kind, **details})

    def _step(self) -> Step[State]:
        result = _result(self._rules, self._state) if self._state.phase == "over" else None
        return Step(self._state, self._events, result)


def _result(rules: Rules, state: State) -> Result:
    hands = state.hands
    deck_lasts = (
        rules.shuffle == "when_low" and not state.ran_out and len(state.shoe) >= CARDS_IN_A_DEAL
    )
    return Result(
        payout=sum(hand.payout or 0 for hand in hands) + (state.insurance_payout or 0),
        rake=sum(hand.rake for hand in hands),
        marks={
            "natural": int(not state.is_split and total(hands[0].cards[:2]) == 21),
            "split": int(state.is_split),
            "double": int(any(hand.stake > state.stake for hand in hands)),
        },
        carry=state.shoe if deck_lasts else None,
    )
