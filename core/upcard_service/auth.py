"""Who is calling: the holder of a key, or a player with a signed token."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from upcard.errors import BadInput
from upcard_service.errors import Code, Refusal
from upcard_service.settings import Settings


class Role(StrEnum):
    PLAYER = "player"
    OPERATOR = "operator"
    ANALYST = "analyst"
    SERVICE = "service"


@dataclass(frozen=True, slots=True)
class Caller:
    role: Role
    name: str
    """A player's id, or a fingerprint of the key that is safe to show."""
    currency: str = ""
    demo: bool = False


TokenReader = Callable[[str], Caller | None]


class Doorman:
    def __init__(self, settings: Settings, read_token: TokenReader | None = None) -> None:
        self._read_token = read_token
        # Looked up by digest, so that the time taken says nothing about a key's characters.
        self._holders: dict[bytes, Caller] = {}
        for role in (Role.OPERATOR, Role.ANALYST, Role.SERVICE):
            for key in settings.keys(f"{role.name}_KEY"):
                digest = _digest(key)
                holder = self._holders.setdefault(digest, Caller(role, digest[:4].hex()))
                if holder.role is not role:
                    raise BadInput(f"the {holder.role} key and the {role} key must differ")

    def admit(self, authorization: str, roles: tuple[Role, ...]) -> Caller:
        scheme, _, credential = authorization.strip().partition(" ")
        caller = self._identify(credential.strip()) if scheme.lower() == "bearer" else None
        if caller is None:
            raise Refusal(Code.UNAUTHENTICATED)
        if caller.role not in roles:
            raise Refusal(Code.FORBIDDEN, f"This route is for: {', '.join(roles)}.")
        return caller

    def _identify(self, credential: str) -> Caller | None:
        holder = self._holders.get(_digest(credential))
        if holder is None and self._read_token is not None:
            return self._read_token(credential)
        return holder


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode(errors="replace")).digest()
