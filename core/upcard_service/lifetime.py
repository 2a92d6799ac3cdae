"""Ties a process's life to its parent's, so that a killed parent leaves nothing holding a port."""

import ctypes
import sys

_PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None)


def end_with_parent(signal_number: int) -> None:
    """Only Linux offers this. Elsewhere it does nothing."""
    if sys.platform == "linux":
        _libc.prctl(_PR_SET_PDEATHSIG, signal_number)
