"""Who a player is, and what they may stake."""
