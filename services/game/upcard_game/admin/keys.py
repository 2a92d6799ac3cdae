"""Named keys, each with a role. Only a key's digest is stored."""

import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache
from operator import itemgetter

from upcard.moves import JsonObject
from upcard_game import audit
from upcard_game.admin import schemas
from upcard_game.clock import Clock
from upcard_service.auth import Caller, Role, key_digest
from upcard_service.database import Database, load_queries
from upcard_service.errors import Code, Refusal
from upcard_service.routing import Call, Routes
from upcard_service.schemas import NumberedPageQuery, page, page_of

_SQL = load_queries(__package__)
_PREFIX = "upk_"
_KEYS_REMEMBERED = 1024
_USE_NOTED_EVERY = timedelta(minutes=1)


class Keys:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._read_in = lru_cache(maxsize=_KEYS_REMEMBERED)(self._read)

    def holder(self, key: str) -> Caller | None:
        """Read at most once a second, so that revoking reaches every replica within that."""
        if not key.startswith(_PREFIX):
            return None
        return self._read_in(key_digest(key), int(time.monotonic()))

    def find(self, query: JsonObject) -> JsonObject:
        return page(self._database.search(_SQL["keys"], query), query["limit"], itemgetter("id"))

    def create(self, call: Call) -> JsonObject:
        key, now = _PREFIX + secrets.token_hex(32), self._clock()
        with self._database.transaction() as connection:
            (made,) = connection.execute(
                _SQL["add_key"], {**call.body, "digest": key_digest(key), "now": now}
            )
            details = {"id": made["id"], "role": made["role"]}
            audit.record(connection, now, call, "create_key", made["name"], details)
        return {**made, "key": key}

    def revoke(self, call: Call) -> JsonObject:
        with self._database.transaction() as connection:
            key = connection.execute(_SQL["lock_key"], call.path).fetchone()
            if key is None:
                raise Refusal(Code.NOT_FOUND, "There is no such key.")
            if key["revoked_at"] is None:
                now = key["revoked_at"] = self._clock()
                connection.execute(_SQL["revoke_key"], key)
                details = {"id": key["id"], "role": key["role"]}
                audit.record(connection, now, call, "revoke_key", key["name"], details)
        self._read_in.cache_clear()
        return key

    def _read(self, digest: bytes, second: int) -> Caller | None:
        key = self._database.one(_SQL["live_key"], {"digest": digest})
        if key is None:
            return None
        now = self._clock()
        if key["last_used_at"] is None or now - key["last_used_at"] >= _USE_NOTED_EVERY:
            # Staff must still be able to look while the database takes no writes.
            with suppress(Refusal):
                self._database.run(_SQL["note_key_use"], {"id": key["id"], "now": now})
        return Caller(Role(key["role"]), key["name"], is_named_key=True)


@dataclass(frozen=True)
class Setup:
    """What decides which of the back office's parts apply."""

    has_ledger: bool
    operator_currencies: list[str]


routes = Routes[Keys]()
holder_routes = Routes[Setup]()


@holder_routes.get("/v1/admin/me", who=schemas.KEY_ROLES, reply=schemas.KeyHolderSchema)
def read_key_holder(setup: Setup, call: Call) -> JsonObject:
    """Which key this is, and which wallets the platform has."""
    key = call.caller
    return {"role": key.role, "fingerprint": key.name, "named": key.is_named_key, **vars(setup)}


@routes.post(
    "/v1/admin/keys",
    who=Role.OPERATOR,
    body=schemas.NewKeySchema,
    reply=schemas.CreatedKeySchema,
    status=201,
)
def create_key(keys: Keys, call: Call) -> JsonObject:
    """Makes a named key. This reply alone shows it."""
    return keys.create(call)


@routes.get(
    "/v1/admin/keys", who=Role.OPERATOR, query=NumberedPageQuery, reply=page_of(schemas.KeySchema)
)
def list_keys(keys: Keys, call: Call) -> JsonObject:
    """Named keys, newest first, the revoked ones too."""
    return keys.find(call.query)


@routes.delete(
    "/v1/admin/keys/{id}", who=Role.OPERATOR, body=schemas.RevocationSchema, reply=schemas.KeySchema
)
def revoke_key(keys: Keys, call: Call) -> JsonObject:
    """Revokes a named key, on every replica within 2 s."""
    return keys.revoke(call)
