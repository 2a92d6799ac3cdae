"""The ways in which a move, a strategy, a file or a plugin can be refused."""


class IllegalMove(Exception):
    """The rules refuse a move. `reason` is a stable code for programs; `detail` is for people."""

    def __init__(self, reason: str, detail: str = "") -> None:
        self.reason = reason
        self.detail = detail or reason.replace("_", " ").capitalize() + "."
        super().__init__(self.detail)


class BadInput(ValueError):
    """Something that a user wrote is wrong. The message names the cause, and is fit to show."""


class BadStrategy(BadInput):
    """The game has no such strategy, or cannot read the chart."""


class PluginFault(Exception):
    """A plugin raised, or returned something that its own declarations rule out."""


class NewerState(Exception):
    """A round was saved in a state version, or under a rule, that the installed plugin lacks."""
