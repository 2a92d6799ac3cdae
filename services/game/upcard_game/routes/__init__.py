"""The routes for players and their front ends."""
