"""Ways to play, and the charts that describe them. Nothing here needs NumPy until it derives."""
