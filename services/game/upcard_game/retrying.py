"""Runs a decision again when another request or the recovery loop got there first."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from upcard.errors import IllegalMove
from upcard_game.store import Overtaken
from upcard_service.errors import Code, Refusal

T = TypeVar("T")
_MOST_TRIES = 25


def until_first(attempt: Callable[[], T]) -> T:
    """`attempt` reads afresh each time. Somebody makes progress whenever it is overtaken."""
    try:
        for _ in range(_MOST_TRIES):
            with suppress(Overtaken):
                return attempt()
    except IllegalMove as error:
        raise Refusal(Code.ILLEGAL_ACTION, error.detail, reason=error.reason) from None
    raise Refusal(Code.BUSY)
