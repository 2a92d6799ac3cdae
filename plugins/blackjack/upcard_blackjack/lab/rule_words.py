"""A table's rules as sentences. One that has no effect under the others is left out."""

from dataclasses import asdict

from upcard_blackjack.rules import Rules
from upcard_blackjack.spots import SIDE_BETS

_SHUFFLE = {
    "every_round": "The cards are shuffled for every round.",
    "when_low": "The cards last from round to round, until they run low.",
    "cut_card": "The shoe lasts from round to round, until the cut card.",
}
_HOLE_CARD = {
    "peek": "The dealer checks for a blackjack under an ace or a ten.",
    "peek_ace": "The dealer checks for a blackjack under an ace only. Under a ten, "
    "one takes doubles and splits too.",
    "none": "The dealer has no hole card, and a blackjack takes doubles and splits too.",
}
_DOUBLE = {"none": "No doubling.", "any": "Double on any two cards."}
_SPLIT_ACES = {
    "play": "Split aces may hit, double and split again.",
    "one_card": "Split aces take one card each, and are not split again.",
    "resplit": "Split aces take one card each, and may be split again.",
}


def describe_rules(rules: Rules) -> dict[str, str]:
    on_soft_17 = "hits" if rules.dealer_hits(17, soft=True) else "stands on"
    hands, rake = rules.max_hands, rules.rake_percent
    words = {
        "decks": "One deck." if rules.decks == 1 else f"{rules.decks} decks.",
        "shuffle": _SHUFFLE[rules.shuffle],
        "dealer_stands_on": f"The dealer stands on {rules.dealer_stands_on}.",
        "dealer_hits_soft_17": f"The dealer {on_soft_17} soft 17.",
        "hole_card": _HOLE_CARD[rules.hole_card],
        "blackjack_pays": f"A blackjack pays {rules.blackjack_pays}.",
        "double": _DOUBLE.get(rules.double, f"Double on hard {rules.double} only."),
        "max_hands": f"Split to {hands} hands." if hands > 1 else "No splitting.",
        "surrender": "Surrender returns half the stake." if rules.surrender else "No surrender.",
        "insurance": "Insurance pays 2:1." if rules.insurance else "No insurance.",
        "rake_percent": f"A rake of {rake}% of each win." if rake else "No rake.",
    }
    if hands > 1:
        words["split_by"] = f"A pair is two cards of one {rules.split_by}."
        words["split_aces"] = _SPLIT_ACES[rules.split_aces]
        double = "Double" if rules.double_after_split and rules.double != "none" else "No double"
        words["double_after_split"] = f"{double} after a split."
    if rules.surrender:
        against = "Surrender is allowed" if rules.surrender_against_ace else "No surrender"
        words["surrender_against_ace"] = f"{against} against an ace."
    if rules.shuffle == "cut_card":
        words["penetration_percent"] = f"The cut card lies {rules.penetration_percent}% deep."
    if rules.charlie:
        words["charlie"] = f"A hand of {rules.charlie} cards that has not bust wins."
    if rules.boxes > 1:
        words["boxes"] = f"Up to {rules.boxes} boxes at once."
    for side in SIDE_BETS:
        if odds := side.odds(rules):
            lines = (f"{line.replace('_', ' ')} {pays}:1" for line, pays in asdict(odds).items())
            words[side.rule] = f"{side.title} pays {', '.join(lines)}."
    return words
