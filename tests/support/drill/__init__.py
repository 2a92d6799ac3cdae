"""Bots play while the platform is crashed or replaced under them. Then the books are checked."""
