"""The wallet service: a double-entry ledger."""
