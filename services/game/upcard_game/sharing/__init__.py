"""Public links to finished rounds, each with a picture for link previews."""
