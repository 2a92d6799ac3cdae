"""Returns worked out by enumeration. `docs/blackjack-analysis.md` gives the method."""
