"""Plumbing that the services share: settings, database, errors, auth, metrics, client."""
