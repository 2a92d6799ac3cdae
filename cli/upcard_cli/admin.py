"""`upcard admin`: the operators' routes."""

import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeAlias

import typer

from upcard.errors import BadInput
from upcard.moves import JsonObject
from upcard_cli import output, remote
from upcard_cli.options import DataDirOption, JsonOption
from upcard_service.client import path_of

app = typer.Typer(
    help="Operate a running platform. Amounts are in minor units.", no_args_is_help=True
)

Reason: TypeAlias = Annotated[str, typer.Option(help="Why, for the audit trail.")]
By: TypeAlias = Annotated[
    str | None, typer.Option(envvar=["UPCARD_BY", "USER"], help="Who is acting.")
]
Currency: TypeAlias = Annotated[str, typer.Option(help="A declared currency's code.")]
Table: TypeAlias = Annotated[str | None, typer.Argument(show_default=False)]
AllPlay: TypeAlias = Annotated[bool, typer.Option("--all", help="All play, not one table.")]
Count: TypeAlias = Annotated[int, typer.Option(min=1, max=500, help="How many to list.")]
Limit: TypeAlias = Annotated[str | None, typer.Option(metavar="AMOUNT|none")]
CashId: TypeAlias = Annotated[
    str | None, typer.Option("--id", help="Makes it safe to run again.", show_default="a new one")
]


@app.command()
def token(player: str, currency: Currency = "CHIP", data_dir: DataDirOption = None) -> None:
    """Make a player's token, and a link that opens the client with it."""
    platform = remote.find("operator", data_dir)
    body = {"player_id": player, "currency": currency.upper()}
    issued = platform.call("POST", "/v1/admin/tokens", body)
    output.print_json({**issued, "link": f"{platform.url}/#token={issued['token']}"})


@app.command()
def deposit(
    player: str,
    amount: int,
    reason: Reason,
    currency: Currency = "CHIP",
    cash_id: CashId = None,
    by: By = None,
    data_dir: DataDirOption = None,
) -> None:
    """Add to a player's balance."""
    _Act(data_dir, reason, by).move_cash("deposit", player, amount, currency, cash_id)


@app.command()
def withdraw(
    player: str,
    amount: int,
    reason: Reason,
    currency: Currency = "CHIP",
    cash_id: CashId = None,
    by: By = None,
    data_dir: DataDirOption = None,
) -> None:
    """Take from a player's balance."""
    _Act(data_dir, reason, by).move_cash("withdrawal", player, amount, currency, cash_id)


@app.command()
def close(
    reason: Reason,
    table: Table = None,
    all_play: AllPlay = False,
    by: By = None,
    data_dir: DataDirOption = None,
) -> None:
    """Stop new rounds at a table, or everywhere. Open rounds still finish."""
    _Act(data_dir, reason, by).send("POST", (*_scope(table, all_play), "close"))


@app.command("open")
def reopen(
    reason: Reason,
    table: Table = None,
    all_play: AllPlay = False,
    by: By = None,
    data_dir: DataDirOption = None,
) -> None:
    """Allow new rounds again."""
    _Act(data_dir, reason, by).send("POST", (*_scope(table, all_play), "open"))


@app.command()
def exclude(
    player: str,
    reason: Reason,
    until: Annotated[str | None, typer.Option(help="An RFC 3339 time, or a date.")] = None,
    lift: Annotated[bool, typer.Option("--lift", help="Let the player back.")] = False,
    by: By = None,
    data_dir: DataDirOption = None,
) -> None:
    """Stop a player from staking, at once."""
    body = {"excluded": not lift, "until": until}
    _Act(data_dir, reason, by).send("PUT", ("players", player, "exclusion"), body)


@app.command()
def limits(
    player: str,
    reason: Reason,
    currency: Currency = "CHIP",
    daily_stake: Limit = None,
    daily_loss: Limit = None,
    by: By = None,
    data_dir: DataDirOption = None,
) -> None:
    """Set a player's daily limits. A looser one holds only after 24 hours."""
    given = {"daily_stake": daily_stake, "daily_loss": daily_loss}
    body: JsonObject = {name: _amount(text) for name, text in given.items() if text is not None}
    body["currency"] = currency.upper()
    _Act(data_dir, reason, by).send("PUT", ("players", player, "limits"), body)


@app.command()
def void(round_id: str, reason: Reason, by: By = None, data_dir: DataDirOption = None) -> None:
    """End a stuck round and return its stakes."""
    _Act(data_dir, reason, by).send("POST", ("rounds", round_id, "void"))


@app.command()
def player(player: str, data_dir: DataDirOption = None) -> None:
    """Show a player's balances, exclusion and limits."""
    platform, path = remote.find("operator", data_dir), path_of("v1", "admin", "players", player)
    balances = platform.call("GET", f"{path}/balances")["items"]
    output.print_json({**platform.call("GET", path), "balances": balances})


@app.command()
def statement(
    player: str, limit: Count = 50, as_json: JsonOption = False, data_dir: DataDirOption = None
) -> None:
    """List a player's ledger entries, newest first."""
    columns = ("created_at", "kind", "currency", "amount", "balance", "round_id")
    _list(data_dir, ("players", player, "entries"), {"limit": limit}, None if as_json else columns)


@app.command()
def rounds(
    status: Annotated[str | None, typer.Option(help="Such as pending, open or settling.")] = None,
    player: str | None = None,
    limit: Count = 50,
    as_json: JsonOption = False,
    data_dir: DataDirOption = None,
) -> None:
    """List rounds, newest first."""
    query = {"status": status, "player_id": player, "limit": limit}
    columns = ("id", "player_id", "table", "status", "currency", "staked", "payout", "moved_at")
    _list(data_dir, ("rounds",), query, None if as_json else columns)


@app.command()
def audit(limit: Count = 50, as_json: JsonOption = False, data_dir: DataDirOption = None) -> None:
    """List who did what, when and why, newest first."""
    columns = ("at", "actor", "by", "action", "subject", "reason", "details")
    _list(data_dir, ("audit",), {"limit": limit}, None if as_json else columns)


@dataclass(frozen=True)
class _Act:
    data_dir: Path | None
    reason: str
    by: str | None

    def send(self, method: str, path: tuple[str, ...], body: JsonObject | None = None) -> None:
        explained = {**(body or {}), "reason": self.reason, "by": self.by}
        platform = remote.find("operator", self.data_dir)
        output.print_json(platform.call(method, path_of("v1", "admin", *path), explained))

    def move_cash(
        self, kind: str, player_id: str, amount: int, currency: str, cash_id: str | None
    ) -> None:
        if cash_id is None:
            cash_id = f"cli-{secrets.token_hex(8)}"
            typer.echo(f"If this fails, run it again with --id {cash_id}", err=True)
        owner = {"player_id": player_id, "currency": currency.upper()}
        self.send(
            "POST", ("transactions",), {"id": cash_id, "kind": kind, "amount": amount, **owner}
        )


def _list(
    data_dir: Path | None, path: tuple[str, ...], query: JsonObject, columns: tuple[str, ...] | None
) -> None:
    platform = remote.find("operator", data_dir)
    found = platform.call("GET", path_of("v1", "admin", *path), query=query)
    if columns is None:
        output.print_json(found)
    elif found["items"]:
        output.print_rows(found["items"], columns)
    else:
        typer.echo("None found.")


def _scope(table: str | None, all_play: bool) -> tuple[str, ...]:
    if (table is None) != all_play:
        raise BadInput("Name one table, or give --all.")
    return ("play",) if table is None else ("tables", table)


def _amount(text: str) -> int | None:
    if text.lower() == "none":
        return None
    if not text.isdecimal():
        raise BadInput(f"A limit is a whole number of minor units, or none; not {text}.")
    return int(text)
