"""What the operator's routes work with."""

from dataclasses import dataclass

from upcard_game.clock import Clock
from upcard_game.rounds.archive import Archive
from upcard_game.rounds.service import RoundService
from upcard_game.tables.lobby import Lobby
from upcard_service.client import ServiceClient
from upcard_service.database import Database, load_queries
from upcard_service.errors import Code, Refusal

SQL = load_queries(__package__)


@dataclass(frozen=True)
class Admin:
    database: Database
    clock: Clock
    lobby: Lobby
    rounds: RoundService
    archive: Archive
    ledger: ServiceClient | None
    history: ServiceClient
    sim: ServiceClient | None

    @property
    def wallet(self) -> ServiceClient:
        if self.ledger is None:
            raise Refusal(Code.WALLET_UNAVAILABLE, "This platform has no bundled wallet.")
        return self.ledger
