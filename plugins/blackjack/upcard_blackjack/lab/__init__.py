"""What blackjack adds to the analyst's lab."""
