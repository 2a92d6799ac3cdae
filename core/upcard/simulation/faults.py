"""Says which plugin went wrong in a simulation, and how."""

from collections.abc import Iterator
from contextlib import contextmanager

from upcard.contract import AnyGame
from upcard.errors import BadInput, PluginFault


@contextmanager
def blamed(game: AnyGame) -> Iterator[None]:
    """Unlike the referee's, this message keeps the exception's text: no card here is a secret."""
    try:
        yield
    except (BadInput, PluginFault):
        raise
    except (Exception, SystemExit) as error:
        raise PluginFault(f"{game.id} raised {type(error).__name__}: {error}") from error
