"""The parts of the game service, as every route receives them."""

from dataclasses import dataclass

from upcard.errors import BadInput
from upcard_game import wallet
from upcard_game.games import Games
from upcard_game.lobby import Lobby
from upcard_game.rounds import Clock, system_clock
from upcard_game.settlement import Settlement
from upcard_game.store import Store
from upcard_game.tokens import Tokens
from upcard_service.client import ServiceClient
from upcard_service.database import Database
from upcard_service.errors import Code
from upcard_service.settings import Settings

REPORT_TIMEOUT_SECONDS = 25.0


@dataclass(frozen=True)
class Host:
    database: Database
    store: Store
    lobby: Lobby
    games: Games
    settlement: Settlement
    tokens: Tokens
    wallet: wallet.Wallet
    history: ServiceClient
    sim: ServiceClient | None
    clock: Clock
    demo: bool
    dev: bool
    demo_players_per_minute: int

    @classmethod
    def from_settings(cls, settings: Settings, clock: Clock = system_clock) -> "Host":
        def client(name: str, timeout_seconds: float = REPORT_TIMEOUT_SECONDS) -> ServiceClient:
            url, key = settings.required(f"{name}_URL"), settings.keys("SERVICE_KEY")[0]
            return ServiceClient(url, key, Code[f"{name}_UNAVAILABLE"], timeout_seconds)

        config = settings.config()
        database = Database.from_settings(settings)
        store, games = Store(database), Games(config.plugins)
        money = wallet.Wallet(client("WALLET", wallet.TIMEOUT_SECONDS))
        return cls(
            database=database,
            store=store,
            lobby=Lobby(config, database),
            games=games,
            settlement=Settlement(store, money, games, clock),
            tokens=Tokens(settings, clock),
            wallet=money,
            history=client("HISTORY"),
            sim=client("SIM") if settings.optional("SIM_URL") else None,
            clock=clock,
            demo=settings.flag("DEMO"),
            dev=_dev_mode(settings),
            demo_players_per_minute=settings.number("DEMO_PLAYERS_PER_MINUTE", 120),
        )


def _dev_mode(settings: Settings) -> bool:
    if settings.flag("DEV") and settings.optional("HOST") not in (None, "127.0.0.1"):
        raise BadInput("Forced deals are for `upcard up --dev`, which listens on loopback only.")
    return settings.flag("DEV")
