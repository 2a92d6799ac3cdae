"""Blackjack: one engine, driven by a table's rules."""
