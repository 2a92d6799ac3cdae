"""The routes for operators and analysts, all under `/v1/admin`, and the back office."""
