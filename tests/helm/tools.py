"""Skips what needs a program that is not installed. CI installs them all, so there it fails."""

import os
import shutil

import pytest


def require(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"not on PATH: {', '.join(missing)}")
