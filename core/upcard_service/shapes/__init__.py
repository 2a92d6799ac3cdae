"""The queries and replies of routes that the game service forwards, and so declares too."""
