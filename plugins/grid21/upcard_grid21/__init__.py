"""Grid 21: a timed search for 21s in a 4x4 grid of cards."""
