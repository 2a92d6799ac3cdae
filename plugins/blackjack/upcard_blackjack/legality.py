"""Which actions the rules allow, and what each costs."""

from upcard import IllegalMove
from upcard.cards import PIPS
from upcard_blackjack.rules import Rules
from upcard_blackjack.state import State, count


def cost(rules: Rules, state: State, action: str) -> int:
    if state.phase == "over":
        raise IllegalMove("round_over", "The round is over.")
    if action in ("insure", "decline"):
        if state.phase != "insurance":
            raise IllegalMove("insurance_not_offered", "Insurance is not on offer.")
        return state.stake // 2 if action == "insure" else 0
    if state.phase == "insurance":
        raise IllegalMove("insurance_undecided", "Take or decline insurance first.")
    if action == "double":
        _check_double(rules, state)
        return state.hand.stake
    if action == "split":
        _check_split(rules, state)
        return state.stake
    if action == "surrender":
        _check_surrender(rules, state)
    return 0


def _check_double(rules: Rules, state: State) -> None:
    if rules.double == "none":
        raise IllegalMove("double_not_allowed", "This table has no doubling.")
    if len(state.hand.cards) != 2:
        raise IllegalMove("not_two_cards", "Only a hand of two cards may be doubled.")
    if state.is_split and not rules.double_after_split:
        raise IllegalMove("no_double_after_split", "This table has no doubling after a split.")
    if not rules.doubles_on(*count(state.hand.cards)):
        raise IllegalMove("wrong_total", f"This table doubles only on hard {rules.double}.")


def _check_split(rules: Rules, state: State) -> None:
    if len(state.hand.cards) != 2:
        raise IllegalMove("not_two_cards", "Only a hand of two cards may be split.")
    first, second = state.hand.cards
    is_pair = first[0] == second[0] if rules.split_by == "rank" else PIPS[first] == PIPS[second]
    if not is_pair:
        raise IllegalMove("not_a_pair", f"Only two cards of one {rules.split_by} may be split.")
    if len(state.hands) >= rules.max_hands:
        raise IllegalMove("too_many_hands", f"This table's limit on hands is {rules.max_hands}.")


def _check_surrender(rules: Rules, state: State) -> None:
    if not rules.surrender:
        raise IllegalMove("surrender_not_allowed", "This table has no surrender.")
    if state.is_split or len(state.hand.cards) != 2:
        raise IllegalMove("not_first_decision", "Surrender must be a hand's first decision.")
