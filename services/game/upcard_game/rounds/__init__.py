"""A round, from its start to its record in history."""
