"""Where a player's money is: the bundled ledger, or an operator's own wallet."""
