"""The history service: an append-only record of rounds."""
