"""Players' tokens: signed, so that checking one needs no database."""

import hashlib
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from itsdangerous import BadData, URLSafeSerializer

from upcard.moves import JsonObject
from upcard_game.rounds import Clock
from upcard_service.auth import Caller, Role
from upcard_service.errors import Code, Refusal
from upcard_service.settings import Settings

_DEMO_LIFETIME = timedelta(days=30)
_TOKENS_REMEMBERED = 4096


class Tokens:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._clock = clock
        self._lifetime = timedelta(seconds=settings.number("TOKEN_SECONDS", 3600))
        self._serializer = URLSafeSerializer(
            # itsdangerous signs with the last secret; an Upcard list signs with its first.
            settings.keys("TOKEN_SECRET")[::-1],
            salt="upcard.player",
            signer_kwargs={"digest_method": hashlib.sha256},
        )
        # A player sends one token many times, and its signature need be checked only once.
        self._claims = lru_cache(maxsize=_TOKENS_REMEMBERED)(self._serializer.loads)

    def issue(self, player: Caller) -> JsonObject:
        lifetime = _DEMO_LIFETIME if player.demo else self._lifetime
        expires = int((self._clock() + lifetime).timestamp())
        token = self._serializer.dumps([player.name, player.currency, player.demo, expires])
        return {"token": token, "expires_at": datetime.fromtimestamp(expires, UTC)}

    def read(self, token: str) -> Caller | None:
        try:
            player_id, currency, demo, expires = self._claims(token)
        except (BadData, UnicodeError):
            return None
        if expires <= self._clock().timestamp():
            raise Refusal(Code.UNAUTHENTICATED, "The token has expired.")
        return Caller(Role.PLAYER, player_id, currency, demo)
