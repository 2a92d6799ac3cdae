"""The routes for an operator's staff and systems, all under `/v1/admin`."""
