"""The sim service: simulation jobs, their workers and their reports."""
