"""The players' client, the back office, and what both share with the games' tables."""
