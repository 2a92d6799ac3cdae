"""A service's configuration, read from `UPCARD_*` variables. No key has a default."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from upcard.config import Config
from upcard.errors import BadInput
from upcard.files import load_config

_KEY = re.compile(r"[!-~]{16,512}")
_FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


@dataclass(frozen=True)
class Settings:
    """Every getter takes the variable's name without its `UPCARD_` prefix."""

    environ: Mapping[str, str] = field(default_factory=lambda: dict(os.environ), repr=False)

    def optional(self, name: str) -> str | None:
        return self.environ.get(f"UPCARD_{name}", "").strip() or None

    def required(self, name: str) -> str:
        value = self.optional(name)
        if value is None:
            raise BadInput(f"UPCARD_{name} is not set")
        return value

    def number(self, name: str, default: int, lowest: int = 1, highest: int = 10**9) -> int:
        value = self.optional(name) or str(default)
        if not value.isdecimal() or not lowest <= int(value) <= highest:
            raise BadInput(f"UPCARD_{name} must be a whole number from {lowest} to {highest}")
        return int(value)

    def flag(self, name: str) -> bool:
        value = (self.optional(name) or "false").lower()
        if value not in _FLAGS:
            raise BadInput(f"UPCARD_{name} must be true or false")
        return _FLAGS[value]

    def words(self, name: str) -> list[str]:
        return (self.optional(name) or "").replace(",", " ").split()

    def keys(self, name: str) -> list[str]:
        """The first is the one in use. The rest are still accepted, which allows rotation."""
        keys = self.words(name)
        if not keys or not all(_KEY.fullmatch(key) for key in keys):
            raise BadInput(
                f"UPCARD_{name} must hold one or more keys of at least 16 ASCII characters, "
                "separated by commas. Make one with: openssl rand -hex 32"
            )
        return keys

    @property
    def database_url(self) -> str:
        return self.required("DATABASE_URL")

    def config(self) -> Config:
        path = self.optional("CONFIG")
        return load_config(Path(path) if path else None)
