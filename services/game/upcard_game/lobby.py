"""The tables on offer, what each returns, and the currencies in which each is open."""

import logging

from psycopg.types.json import Json

from upcard.config import Config
from upcard.errors import BadInput, PluginFault
from upcard.moves import JsonObject
from upcard.tables import PLAY_CURRENCY, Table
from upcard_game.store import SQL
from upcard_service import logs
from upcard_service.database import Database, Row
from upcard_service.errors import Code, Refusal

ALL_PLAY = "*"
_log = logging.getLogger(__name__)


class Lobby:
    def __init__(self, config: Config, database: Database) -> None:
        self.config = config
        self._database = database
        self._returns: dict[str, Row] = {}

    def table(self, table_id: str) -> Table:
        if table_id not in self.config.tables:
            raise Refusal(Code.NOT_FOUND, "There is no such table.")
        return self.config.tables[table_id]

    def advertised(self, table: Table) -> JsonObject:
        return dict(self._return_of(table).get("advertised", {}))

    def closures(self) -> set[str]:
        return {row["table_id"] for row in self._database.all(SQL["closures"])}

    def why_shut(self, table: Table, currency: str) -> str | None:
        """The reason, other than an operator's closure, that a table is not open in a currency."""
        if currency not in table.stakes:
            return f"This table is not offered in {currency}."
        if currency == PLAY_CURRENCY or table.allow_player_edge:
            return None
        ceiling = self._return_of(table).get("ceiling_rtp")
        if ceiling is None:
            return "This table's best return is unknown, so it opens in play currency only."
        if ceiling >= 1:
            return "This table can return 100% or more, so it opens in play currency only."
        return None

    def compute_missing_returns(self) -> None:
        """For `upcard migrate`. It loads NumPy, so a serving process never calls it."""
        for table in self.config.tables.values():
            # A free table has no return, and must not say so for a staked one with its rules.
            if not table.is_free and not self._return_of(table):
                self._compute_return(table)

    def _compute_return(self, table: Table) -> None:
        from upcard.simulation.advertise import advertised_return

        try:
            advertised = advertised_return(table)
        except (PluginFault, BadInput) as error:
            # The plugin's failure costs only this table its figure, and so its real currencies.
            logs.event(_log, logging.ERROR, "return not computed", table=table.id, error=error)
            return
        stored = {
            "rules_hash": table.rules_hash,
            "ceiling_rtp": advertised["upper_bound"],
            "advertised": Json(advertised),
        }
        self._database.run(SQL["add_table_return"], stored)

    def _return_of(self, table: Table) -> Row:
        """Empty until it has been computed. After that it never changes."""
        if table.rules_hash not in self._returns:
            hashes = [each.rules_hash for each in self.config.tables.values()]
            rows = self._database.all(SQL["table_returns"], {"hashes": hashes})
            self._returns = {row["rules_hash"]: row for row in rows}
        return self._returns.get(table.rules_hash, {})
