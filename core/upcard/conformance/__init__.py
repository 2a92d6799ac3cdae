"""Checks a game against the contract, over seeded random play. In a pytest file:

from upcard.conformance import conformance_test
test_conformance = conformance_test("hilo")
"""

from upcard.conformance.breach import CHECKS, Breach
from upcard.conformance.kit import Report, check_game, conformance_test, installed_game
from upcard.conformance.playthrough import playthrough

__all__ = [
    "CHECKS",
    "Breach",
    "Report",
    "check_game",
    "conformance_test",
    "installed_game",
    "playthrough",
]
