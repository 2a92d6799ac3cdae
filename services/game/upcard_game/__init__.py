"""The game service: tables, rounds, settlement and recovery."""
