"""The `upcard` command and the local launcher."""
