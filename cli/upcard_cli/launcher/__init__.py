"""`upcard up`: the whole platform as local processes."""
