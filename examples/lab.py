"""Finds the rules that come nearest to a return of 99.3%, and looks at that table more closely."""

from upcard import lab

if __name__ == "__main__":
    sweep: dict[str, list[object]] = {
        "dealer_hits_soft_17": [False, True],
        "blackjack_pays": ["3:2", "7:5", "6:5"],
    }
    swept = lab.rtp("strip", sweep=sweep)
    for variant in swept.results:
        print(f"{variant.rtp:.4%}", variant.variant)

    rules = min(swept.results, key=lambda variant: abs(variant.rtp - 0.993)).variant
    print("Nearest:", rules)
    print("11 against an ace:", lab.explain("strip", "6,5 v A", rules=rules).best)
    risk = lab.risk("strip", rules=rules, bankroll=100, rounds=5_000)
    print(f"{risk.ruin:.0%} of 100-stake bankrolls are gone within 5,000 rounds.")
